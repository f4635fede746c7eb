package dev.fleetbridge.device.files.editing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.files.journal.Content;
import dev.fleetbridge.device.files.journal.FileVersion;
import dev.fleetbridge.device.files.journal.Intent;
import dev.fleetbridge.device.files.journal.Plan;
import dev.fleetbridge.device.files.reading.Binaries;
import dev.fleetbridge.device.files.reading.TextFile;
import dev.fleetbridge.device.text.Encoding;
import dev.fleetbridge.device.text.LineEnding;
import dev.fleetbridge.policy.files.FilesystemPolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.files.EditBlock;
import dev.fleetbridge.protocol.tools.files.WriteFile;
import java.io.IOException;
import java.util.List;

/** write_file and edit_block. */
public final class Editor {
  private final Roots roots;
  private final FilesystemPolicy policy;

  public Editor(Roots roots, FilesystemPolicy policy) {
    this.roots = roots;
    this.policy = policy;
  }

  public Intent write(WriteFile call) {
    Place place = roots.writable(roots.locate(call.path()));
    return new Intent(
        List.of(place),
        plan ->
            plan.kindAt(place) == null ? create(call, place, plan) : overwrite(call, place, plan));
  }

  public Intent edit(EditBlock call) {
    Place place = roots.writable(roots.locate(call.path()));
    return new Intent(List.of(place), plan -> edit(call, place, plan));
  }

  private EditBlock.Result edit(EditBlock call, Place place, Plan plan) throws IOException {
    try (OpenFile file = plan.openToChange(place)) {
      byte[] bytes = plan.load(file);
      Replacement edit =
          Replacement.in(
              SavedText.of(place.path(), bytes, call.encoding()),
              call.oldString(),
              call.newString(),
              call.expectedReplacements(),
              policy.maxEditBytes());
      FileVersion found = FileVersion.of(file, Content.of(bytes));
      plan.replace(place, found, Content.of(edit.result().bytes()), found.mode());
      return new EditBlock.Result(place.path().toString(), edit.count(), edit.line(), plan.id());
    }
  }

  private WriteFile.Result create(WriteFile call, Place place, Plan plan) throws IOException {
    Style style = asked(call, Style.NEW_FILE);
    Content content = bounded(style.wholeFile(call.content()));
    plan.create(place, content, false);
    return result(call, place, content, true, style, plan);
  }

  private WriteFile.Result overwrite(WriteFile call, Place place, Plan plan) throws IOException {
    try (OpenFile file = plan.openToChange(place)) {
      long size = file.opened().size();
      if (size > 0 && call.mode() == WriteFile.Mode.CREATE) {
        throw new Refusal(
            ErrorCode.ALREADY_EXISTS,
            "%s holds %d bytes, so nothing was written.".formatted(place.path(), size),
            "Pass mode=rewrite to replace them or mode=append to add to them, or use edit_block.");
      }
      boolean appends = size > 0 && call.mode() == WriteFile.Mode.APPEND;
      Style style = asked(call, styleOf(file, appends, call));
      Content content =
          bounded(appends ? style.part(call.content()) : style.wholeFile(call.content()));
      if (appends) {
        plan.append(place, file, content);
      } else {
        plan.requireUndoable(size);
        FileVersion found = FileVersion.of(file, Content.of(file));
        plan.replace(place, found, content, found.mode());
      }
      return result(call, place, content, false, style, plan);
    }
  }

  private static Style styleOf(OpenFile file, boolean appends, WriteFile call)
      throws DiskException {
    String named = call.encoding();
    TextFile text = TextFile.of(file, null);
    if (text == null && named == null) {
      throw Binaries.notText(file.path());
    }
    if (text == null) {
      return Style.NEW_FILE;
    }
    // ASCII is the same in every encoding without a mark, so a long log need not be looked into.
    boolean isAscii = appends && Encoding.isAscii(call.content().getBytes(UTF_8));
    Encoding found = isAscii ? text.encoding() : text.encodingThroughout();
    if (appends && named != null && contradicts(Encoding.named(named), found)) {
      throw new Refusal(
          ErrorCode.ENCODING_ERROR,
          "%s is saved as %s, and an append cannot change that."
              .formatted(file.path(), found.name()),
          "Leave encoding out, or convert the file with mode=rewrite.");
    }
    return Style.of(found, text.lineEnding());
  }

  /** A caller may correct a guess, but not what a mark or the width of the letters proves. */
  private static boolean contradicts(Encoding named, Encoding found) {
    return found.bomLength() > 0 ? !named.charset().equals(found.charset()) : named.unitBytes() > 1;
  }

  private static Style asked(WriteFile call, Style found) {
    return new Style(
        call.encoding() == null ? found.encoding() : Encoding.named(call.encoding()),
        call.lineEndings() == null
            ? found.lineEnding()
            : LineEnding.valueOf(call.lineEndings().name()));
  }

  private Content bounded(byte[] bytes) {
    if (bytes.length > policy.maxWriteBytes()) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "The content is %d bytes; the limit is %d."
              .formatted(bytes.length, policy.maxWriteBytes()),
          "Write it in parts with mode=append, or have the owner raise filesystem.max_write_bytes.");
    }
    return Content.of(bytes);
  }

  private static WriteFile.Result result(
      WriteFile call, Place place, Content content, boolean created, Style style, Plan plan) {
    return new WriteFile.Result(
        place.path().toString(),
        call.mode(),
        content.size(),
        created,
        style.encoding().name(),
        plan.id());
  }
}
