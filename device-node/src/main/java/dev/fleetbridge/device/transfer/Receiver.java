package dev.fleetbridge.device.transfer;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.link.CopyEntry;
import dev.fleetbridge.protocol.link.CopyStep;
import dev.fleetbridge.protocol.link.Piece;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.fleet.CopyFile;
import dev.fleetbridge.runtime.link.Pieces;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes pieces in any order and any number of times, and lets the copy arrive once. */
final class Receiver implements Transfer.Side {
  private static final Duration PROGRESS_EVERY = Duration.ofMillis(200);
  private static final double MEGABYTE = 1e6;

  private final Roots roots;
  private final Landing landing;
  private final CopyFile call;
  private final Job job;
  private final Allowance allowance;
  private final MessageDigest checksum = Sha256.newDigest();
  private final Map<Long, Piece> early = new HashMap<>();
  private @Nullable Place place;
  private @Nullable Manifest manifest;
  private @Nullable Staging staging;
  private @Nullable ToolResult result;
  private long next;
  private long received;
  private long reportAtNanos = System.nanoTime();

  Receiver(Roots roots, Landing landing, CopyFile call, Job job, Allowance allowance) {
    this.roots = roots;
    this.landing = landing;
    this.call = call;
    this.job = job;
    this.allowance = allowance;
  }

  @Override
  public void open() throws IOException {
    place = landing.placeOf(call);
    manifest = new Manifest(roots, place.path(), allowance);
  }

  @Override
  public Piece take(CopyStep step) throws IOException, InterruptedException {
    long index = step.getDeliver().getIndex();
    if (!step.hasDeliver() || index >= next + Pieces.WINDOW) {
      throw Transfer.malformed("a piece outside the window");
    }
    if (index >= next) {
      early.put(index, step.getDeliver());
    }
    for (; result == null && early.containsKey(next); next++) {
      absorb(early.remove(next), requireNonNull(manifest), requireNonNull(place));
    }
    return Piece.getDefaultInstance();
  }

  @Override
  public Optional<ToolResult> result() {
    return Optional.ofNullable(result);
  }

  private void absorb(Piece piece, Manifest listing, Place target)
      throws IOException, InterruptedException {
    requireProgress(piece);
    if (next == 0) {
      listing.omissions().addFrom(piece);
    }
    for (CopyEntry entry : piece.getEntriesList()) {
      listing.add(entry);
      if (listing.isFolder()) {
        checksum.update(entry.toByteArray());
      }
    }
    if (!piece.getListed()) {
      return;
    }
    if (staging == null) {
      staging = landing.prepare(call, target, listing, job);
    }
    // A read-only view would make the digest copy it in small steps.
    byte[] data = piece.getData().toByteArray();
    checksum.update(data);
    staging.write(ByteBuffer.wrap(data));
    received += data.length;
    report(listing.sentBytes());
    if (!piece.getSha256().isEmpty()) {
      if (!Sha256.hex(checksum).equals(piece.getSha256())) {
        throw Transfer.malformed("a wrong checksum");
      }
      staging.finish();
      result = landing.land(call, target, listing, staging, piece.getSha256(), job);
    }
  }

  /** Every piece must bring the end nearer, or a source could hold a copy open for ever. */
  private void requireProgress(Piece piece) {
    boolean inOrder =
        staging == null
            ? piece.getEntriesCount() > 0 && (piece.getListed() || piece.getData().isEmpty())
            : piece.getEntriesCount() == 0 && piece.getListed() && !piece.getData().isEmpty();
    if (!inOrder) {
      throw Transfer.malformed("a piece that is empty or out of place");
    }
  }

  private void report(long total) {
    long now = System.nanoTime();
    if (now - reportAtNanos >= 0 && total > 0) {
      reportAtNanos = now + PROGRESS_EVERY.toNanos();
      job.progress(
          String.format(
              Locale.ROOT,
              "%d%%, %.1f of %.1f MB",
              (int) (100.0 * received / total),
              received / MEGABYTE,
              total / MEGABYTE));
    }
  }

  @Override
  public void close() {
    if (staging != null) {
      staging.close();
    }
  }
}
