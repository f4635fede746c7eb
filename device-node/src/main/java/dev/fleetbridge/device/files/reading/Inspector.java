package dev.fleetbridge.device.files.reading;

import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.disk.Stat;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.tools.files.GetFileInfo;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/** get_file_info. */
public final class Inspector {
  private static final long COUNTED_BYTES = 16 << 20;

  private final Roots roots;

  private record Contents(
      boolean readable,
      @Nullable Boolean binary,
      @Nullable String encoding,
      @Nullable String lineEndings,
      @Nullable Long lines) {
    static Contents unread(boolean readable) {
      return new Contents(readable, null, null, null, null);
    }
  }

  public Inspector(Roots roots) {
    this.roots = roots;
  }

  public GetFileInfo.Result inspect(GetFileInfo call) throws DiskException {
    Place place = roots.locate(call.path());
    Stat stat = roots.existing(place);
    Contents contents = contentsOf(place, stat);
    return new GetFileInfo.Result(
        place.path().toString(),
        stat.kind().type(),
        Files.isSymbolicLink(place.given()),
        stat.size(),
        stat.modified(),
        stat.accessed(),
        "%04o".formatted(stat.mode()),
        contents.readable(),
        roots.isWritable(place),
        place.isProtected(stat.isFolder()),
        contents.binary(),
        contents.encoding(),
        contents.lineEndings(),
        contents.lines());
  }

  private Contents contentsOf(Place place, Stat stat) throws DiskException {
    if (stat.kind() != Kind.FILE || !Files.isReadable(place.path())) {
      return Contents.unread(stat.isFolder() && Files.isReadable(place.path()));
    }
    try (OpenFile file = roots.openFile(place)) {
      TextFile text = TextFile.of(file, null);
      if (text == null) {
        return new Contents(true, true, null, null, null);
      }
      Long lines = text.size() <= COUNTED_BYTES ? Long.valueOf(text.countLines()) : null;
      return new Contents(
          true, false, text.encodingThroughout().name(), Names.of(text.lineEnding()), lines);
    }
  }
}
