package dev.fleetbridge.device.documents.office;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.documents.formats.Faults;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.io.BufferedWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.Zip64Mode;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** An Office file in memory. Parts that are not replaced are saved byte for byte. */
public final class Archive {
  private static final int MAX_PARTS = 50_000;
  private static final int BUFFER_BYTES = 32 * 1024;

  /** Real parts pack about 20 to 1, and a run of one byte 1,000 to 1. */
  private static final int MAX_RATIO = 500;

  private static final long HARMLESS_BYTES = 16 << 20;

  private final String path;
  private final @Nullable ZipFile zip;

  /** By name in lower case, since the names of parts ignore case. */
  private final Map<String, ZipArchiveEntry> entries = new LinkedHashMap<>();

  private final Map<String, Part> replaced = new LinkedHashMap<>();

  /** New content for a part, written when the archive is saved. */
  public interface Part {
    void writeTo(Writer xml) throws IOException;
  }

  /** An archive with no parts yet. */
  public Archive() {
    path = "The new file";
    zip = null;
  }

  public Archive(String path, byte[] bytes, long maxUnzippedBytes) {
    this.path = path;
    try {
      zip = ZipFile.builder().setByteArray(bytes).get();
    } catch (IOException unreadable) {
      throw Faults.damaged(path, "it is cut short, or its zip directory is broken");
    }
    long left = maxUnzippedBytes;
    for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
      long size = entry.getSize();
      left -= size;
      boolean dense = size > HARMLESS_BYTES && size / MAX_RATIO > entry.getCompressedSize();
      if (size < 0 || left < 0 || dense || entries.size() == MAX_PARTS) {
        throw bomb(maxUnzippedBytes);
      }
      if (entry.getGeneralPurposeBit().usesEncryption()) {
        throw Faults.encrypted(path);
      }
      if (entries.put(key(entry.getName()), entry) != null) {
        throw Faults.damaged(path, "two of its parts have one name");
      }
    }
  }

  public boolean has(String part) {
    return entries.containsKey(key(part));
  }

  public @Nullable String mainPart() throws IOException {
    return Relationships.of(this, "").first("officeDocument");
  }

  public XmlReader reader(String part) throws IOException {
    ZipArchiveEntry entry = entries.get(key(part));
    if (entry == null) {
      throw Faults.damaged(path, "its part " + Names.quote(part) + " is missing");
    }
    InputStream raw = requireNonNull(zip).getRawInputStream(entry);
    InputStream plain =
        entry.getMethod() == ZipEntry.STORED
            ? raw
            : new InflaterInputStream(raw, new Inflater(true), BUFFER_BYTES);
    return new XmlReader(new PartStream(plain, entry));
  }

  public Element read(String part) throws IOException {
    XmlReader reader = reader(part);
    return reader.complete(reader.root());
  }

  /** An element with nothing in it, if there is no such part. */
  public Element readIfPresent(@Nullable String part) throws IOException {
    return part != null && has(part) ? read(part) : Element.NONE;
  }

  /** A field of the file's properties, such as {@code title}. */
  public @Nullable String property(String name) throws IOException {
    String part = Relationships.of(this, "").first("core-properties");
    String text = readIfPresent(part).child(name).text();
    return text.isBlank() ? null : text;
  }

  public void put(String part, Part content) {
    replaced.put(has(part) ? requireNonNull(entries.get(key(part))).getName() : part, content);
  }

  public void put(String part, String xml) {
    put(part, out -> out.write(xml));
  }

  /** This as it would be saved, so that the new parts can be read. */
  public Archive reopened() throws IOException {
    return savedAs(save());
  }

  /** The same, from what {@link #save} has given already. */
  public Archive savedAs(byte[] bytes) {
    return new Archive(path, bytes, Long.MAX_VALUE);
  }

  public void remove(String part) {
    entries.remove(key(part));
  }

  public byte[] save() throws IOException {
    var bytes = new ByteArrayOutputStream();
    var unsaved = new LinkedHashMap<>(replaced);
    try (var out = new ZipArchiveOutputStream(bytes)) {
      out.setUseZip64(Zip64Mode.Never);
      for (ZipArchiveEntry entry : entries.values()) {
        Part part = unsaved.remove(entry.getName());
        if (part == null) {
          out.addRawArchiveEntry(entry, requireNonNull(zip).getRawInputStream(entry));
        } else {
          write(entry.getName(), part, out);
        }
      }
      for (var added : unsaved.entrySet()) {
        write(added.getKey(), added.getValue(), out);
      }
    }
    return bytes.toByteArray();
  }

  private static void write(String name, Part part, ZipArchiveOutputStream out) throws IOException {
    out.putArchiveEntry(new ZipArchiveEntry(name));
    var xml = new BufferedWriter(new OutputStreamWriter(out, UTF_8), BUFFER_BYTES);
    xml.write("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n");
    part.writeTo(xml);
    xml.flush();
    out.closeArchiveEntry();
  }

  private Refusal bomb(long maxUnzippedBytes) {
    return new Refusal(
        ErrorCode.TOO_LARGE,
        "%s may be a zip bomb: it unpacks to over %d bytes, %d parts or %d times its size."
            .formatted(path, maxUnzippedBytes, MAX_PARTS, MAX_RATIO),
        "If it is just large, the owner can raise documents.max_unzipped_bytes.");
  }

  private static String key(String part) {
    return part.replace('\\', '/').toLowerCase(Locale.ROOT);
  }
}
