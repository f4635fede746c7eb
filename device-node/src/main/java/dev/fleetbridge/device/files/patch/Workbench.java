package dev.fleetbridge.device.files.patch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.files.editing.SavedText;
import dev.fleetbridge.device.files.journal.Content;
import dev.fleetbridge.device.files.journal.FileVersion;
import dev.fleetbridge.device.files.journal.Plan;
import dev.fleetbridge.device.files.journal.Survey;
import dev.fleetbridge.device.files.trash.Deletion;
import dev.fleetbridge.device.text.Encoding;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The files of one patch as its operations leave them. Moves and deletes are planned at once. New
 * content waits in memory, so that each file is written once, under its last name.
 */
final class Workbench {
  private static final int EXECUTE_BITS = 0111;

  final Effort effort = new Effort();

  private final Roots roots;
  private final Plan plan;
  private final Deletion deletion;
  private final Map<Path, Piece> pieces = new LinkedHashMap<>();

  /** A file that the patch has touched. */
  private static final class Piece {
    Place place;

    /** Where it is on disk now, or null if the patch creates it. */
    final @Nullable Place origin;

    @Nullable FileVersion found;
    @Nullable SavedText text;
    @Nullable Boolean executable;
    boolean changed;

    Piece(Place place, @Nullable Place origin) {
      this.place = place;
      this.origin = origin;
    }
  }

  Workbench(Roots roots, Plan plan, Deletion deletion) {
    this.roots = roots;
    this.plan = plan;
    this.deletion = deletion;
  }

  boolean exists(Place place) throws DiskException {
    return pieces.containsKey(place.path()) || plan.kindAt(place) != null;
  }

  SavedText read(Place place) throws IOException {
    Piece piece = pieceAt(place);
    if (piece.text == null) {
      try (OpenFile file = roots.openFile(requireNonNull(piece.origin))) {
        byte[] bytes = plan.load(file);
        piece.found = FileVersion.of(file, Content.of(bytes));
        piece.text = SavedText.of(place.path(), bytes, null);
      }
    }
    effort.spend(piece.text.end(), place.path());
    return piece.text;
  }

  void create(Place place, byte[] content) throws DiskException {
    requireFree(place);
    var piece = new Piece(place, null);
    piece.text =
        new SavedText(
            place.path(),
            content,
            requireNonNullElse(Encoding.of(content, null), Encoding.PLAIN_UTF_8));
    piece.changed = true;
    pieces.put(place.path(), piece);
  }

  /** Git's copies are of the file as it was before the patch. */
  void copy(Place original, Place place) throws IOException {
    try (OpenFile file = roots.openFile(original)) {
      create(place, plan.load(file));
      pieceAt(place).executable = (file.opened().mode() & EXECUTE_BITS) != 0;
    }
  }

  void update(Place place, SavedText text) throws DiskException {
    Piece piece = pieceAt(place);
    plan.reserve(
        Math.max(0, text.bytes().length - requireNonNull(piece.text).bytes().length), place.path());
    piece.place = place;
    piece.text = text;
    piece.changed = true;
  }

  void setExecutable(Place place, boolean executable) throws IOException {
    update(place, read(place));
    pieceAt(place).executable = executable;
  }

  void rename(Place from, Place to) throws IOException {
    Piece piece = pieceAt(from);
    requireFree(to);
    if (piece.origin != null) {
      plan.move(from, to, survey(piece, to));
    }
    pieces.remove(from.path());
    piece.place = to;
    pieces.put(to.path(), piece);
  }

  void delete(Place place, boolean recursive) throws IOException {
    Piece piece = pieceAt(place);
    pieces.remove(place.path());
    if (piece.origin == null) {
      return;
    }
    Survey surveyed = survey(piece, null);
    if (deletion.plan(plan, place, surveyed, recursive) != null) {
      return;
    }
    if (surveyed.kind() != Kind.FILE) {
      throw DiffParser.invalid(
          place.path() + " is no file, and this device has no trash. Use delete_file.");
    }
    try (OpenFile file = roots.openFile(piece.origin)) {
      plan.requireUndoable(file.opened().size());
      plan.remove(place, FileVersion.of(file, Content.of(file)));
    }
  }

  /** Adds the writes to the plan. */
  void finish() throws IOException {
    for (Piece piece : pieces.values()) {
      if (piece.changed) {
        write(piece, Content.of(requireNonNull(piece.text).bytes()));
      }
    }
  }

  private void write(Piece piece, Content content) throws IOException {
    if (piece.origin == null) {
      plan.create(piece.place, content, Objects.equals(piece.executable, true));
      return;
    }
    plan.openToChange(piece.origin).close();
    FileVersion found = requireNonNull(piece.found);
    int mode = found.mode();
    if (piece.executable != null) { // As git does, whoever may read it may run it.
      mode = piece.executable ? mode | (mode >> 2 & EXECUTE_BITS) : mode & ~EXECUTE_BITS;
    }
    plan.replace(piece.place, found, content, mode);
  }

  private Piece pieceAt(Place place) throws DiskException {
    Piece piece = pieces.get(place.path());
    if (piece != null) {
      return piece;
    }
    if (plan.kindAt(place) == null) {
      roots.existing(place);
      throw DiffParser.invalid(place.path() + " was moved or deleted earlier in the patch.");
    }
    piece = new Piece(place, place);
    pieces.put(place.path(), piece);
    return piece;
  }

  private Survey survey(Piece piece, @Nullable Place destination) throws IOException {
    Place origin = requireNonNull(piece.origin);
    Survey surveyed = plan.survey(origin, destination);
    if (surveyed.kind() == Kind.DIRECTORY && !origin.path().equals(piece.place.path())) {
      throw DiffParser.invalid("The folder " + origin.path() + " can move only once in a patch.");
    }
    return surveyed;
  }

  private void requireFree(Place place) throws DiskException {
    if (exists(roots.writable(place))) {
      throw new DiskException(DiskException.Reason.EXISTS, place.path());
    }
  }
}
