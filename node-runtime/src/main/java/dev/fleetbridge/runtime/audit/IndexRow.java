package dev.fleetbridge.runtime.audit;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.LongBuffer;
import java.util.Arrays;

/**
 * The index's five words for one line of a log. They can rule a record out; whether it matches is
 * decided by the record itself.
 *
 * <pre>
 * 0    the line's offset (40 bits) and length (24 bits)
 * 1    its time, in milliseconds
 * 2    16-bit hashes of event, caller, device and tool
 * 3    hashes of outcome (16 bits) and request id (32 bits), and flags
 * 4    the offset and length of its entry in the {@link TextColumn}
 * </pre>
 */
final class IndexRow {
  static final int WORDS = 5;
  static final int BYTES = WORDS * Long.BYTES;
  static final int MAX_LINE_BYTES = (1 << 24) - 1;

  private static final int TIME = 1;
  private static final int HASHES = 2;
  private static final int FLAGS = 3;
  private static final int TEXT = 4;
  private static final long FAILED = 1L << 62;
  private static final long OWNER_READ = 1L << 61;
  private static final int[] FIELD_BITS = {16, 16, 16, 16, 16, 32};

  private IndexRow() {}

  static long[] of(long offset, int length, JsonNode record, long textStart, int textLength) {
    long[] row = new long[WORDS];
    row[0] = offset << 24 | length;
    row[TIME] = AuditQuery.millisOf(record);
    for (int field = 0; field < FIELD_BITS.length; field++) {
      put(row, field, hash(record.path(AuditQuery.FIELDS.get(field)).asText()));
    }
    row[FLAGS] |=
        (AuditQuery.hasFailed(record) ? FAILED : 0)
            | (AuditQuery.isOwnerRead(record) ? OWNER_READ : 0);
    row[TEXT] = textStart << 24 | textLength;
    return row;
  }

  static long offsetOf(LongBuffer rows, int row) {
    return rows.get(row * WORDS) >>> 24;
  }

  static int lengthOf(LongBuffer rows, int row) {
    return (int) (rows.get(row * WORDS) & MAX_LINE_BYTES);
  }

  static long textStartOf(LongBuffer rows, int row) {
    return rows.get(row * WORDS + TEXT) >>> 24;
  }

  static long textEndOf(LongBuffer rows, int row) {
    return textStartOf(rows, row) + (rows.get(row * WORDS + TEXT) & MAX_LINE_BYTES);
  }

  private static void put(long[] row, int field, long value) {
    row[HASHES + field / 4] |= (value >>> (Long.SIZE - FIELD_BITS[field])) << (field % 4 * 16);
  }

  /** Fibonacci hashing: the high bits of the product depend on every bit of the value. */
  private static long hash(String value) {
    return value.hashCode() * 0x9E3779B97F4A7C15L;
  }

  /** A query as the bits that a row must have. */
  static final class Sieve {
    private final long[] mask = new long[WORDS];
    private final long[] wanted = new long[WORDS];
    private final long since;
    private final long until;

    Sieve(AuditQuery query) {
      since = query.sinceMillis();
      until = query.untilMillis();
      for (int field = 0; field < FIELD_BITS.length; field++) {
        String value = query.values().get(field);
        if (value != null) {
          put(mask, field, -1);
          put(wanted, field, hash(value));
        }
      }
      wanted[FLAGS] |= query.failed() ? FAILED : 0;

      Arrays.setAll(mask, word -> mask[word] | wanted[word]);
      mask[FLAGS] |= query.ownerReads() ? 0 : OWNER_READ;
    }

    boolean passes(LongBuffer rows, int row) {
      for (int word = HASHES; word <= FLAGS; word++) {
        if ((rows.get(row * WORDS + word) & mask[word]) != wanted[word]) {
          return false;
        }
      }
      long time = rows.get(row * WORDS + TIME);
      return time >= since && time < until;
    }
  }
}
