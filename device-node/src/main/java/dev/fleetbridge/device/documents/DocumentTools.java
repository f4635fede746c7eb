package dev.fleetbridge.device.documents;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.UnsafeByteOperations;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.documents.formats.Faults;
import dev.fleetbridge.device.documents.parser.Answer;
import dev.fleetbridge.device.documents.parser.Parsers;
import dev.fleetbridge.device.documents.parser.Task;
import dev.fleetbridge.device.files.journal.Changes;
import dev.fleetbridge.device.files.journal.Content;
import dev.fleetbridge.device.files.journal.FileVersion;
import dev.fleetbridge.device.files.journal.Intent;
import dev.fleetbridge.device.files.journal.Plan;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.documents.DocumentPolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Attachment;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.documents.DocumentTool;
import dev.fleetbridge.protocol.tools.documents.EditDocument;
import dev.fleetbridge.protocol.tools.documents.EditPdf;
import dev.fleetbridge.protocol.tools.documents.ReadDocument;
import dev.fleetbridge.protocol.tools.documents.Reading;
import dev.fleetbridge.protocol.tools.documents.WriteDocument;
import dev.fleetbridge.protocol.tools.documents.WriteSpreadsheet;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens files under the path policy, has a parser work on their bytes, and saves what it makes. */
final class DocumentTools {
  private final Roots roots;
  private final Changes changes;
  private final Parsers parsers;
  private final DocumentPolicy policy;

  DocumentTools(Roots roots, Changes changes, Parsers parsers, DocumentPolicy policy) {
    this.roots = roots;
    this.changes = changes;
    this.parsers = parsers;
    this.policy = policy;
  }

  ToolResult run(DocumentTool call, Job job) throws IOException, InterruptedException {
    try {
      return switch (call) {
        case ReadDocument read -> read(read, job);
        case DocumentTool.Changing change ->
            changes.make(
                ToolCatalog.of(call.getClass()).name(), intentOf(change, job::onCancel), job);
      };
    } catch (DiskException failure) {
      throw new Refusal(failure.problem());
    }
  }

  List<Risk> risksOf(DocumentTool call) throws IOException {
    if (!(call instanceof DocumentTool.Changing change)) {
      roots.locate(call.path());
      return List.of();
    }
    try {
      return changes.risksOf(intentOf(change, _ -> {}));
    } catch (DiskException failure) {
      throw new Refusal(failure.problem());
    }
  }

  private ToolResult read(ReadDocument call, Job job) throws IOException {
    try (OpenFile file = roots.openFile(call.path())) {
      Answer answer = parse(call, List.of(file), null, job::onCancel);
      return answer.result() instanceof Reading.Picture picture
          ? new Reading.Shown(
              picture,
              Attachment.newBuilder()
                  .setMimeType(picture.mimeType())
                  .setData(UnsafeByteOperations.unsafeWrap(answer.bytes()))
                  .build())
          : answer.result();
    }
  }

  private Intent intentOf(DocumentTool.Changing call, Consumer<Runnable> onCancel) {
    String saveAs =
        call instanceof EditPdf edit
            ? requireNonNullElse(edit.outputPath(), call.path())
            : call.path();
    Place target = roots.writable(roots.locate(saveAs));
    return new Intent(List.of(target), plan -> change(call, target, plan, onCancel));
  }

  private ToolResult change(
      DocumentTool.Changing call, Place target, Plan plan, Consumer<Runnable> onCancel)
      throws IOException {
    OpenFile old = plan.kindAt(target) == null ? null : held(plan.openToChange(target), plan);
    List<OpenFile> inputs = inputsOf(call, target, old, plan);
    // It is hashed before it is parsed, so a save by anyone else in between fails this change.
    FileVersion found = old == null ? null : FileVersion.of(old, bounded(old));
    var output = new Task.Output(target.path().toString(), old == null, plan.id());
    Answer answer = parse(call, inputs, output, onCancel);
    if (found == null) {
      plan.create(target, Content.of(answer.bytes()), false);
    } else {
      plan.replace(target, found, Content.of(answer.bytes()), found.mode());
    }
    return answer.result();
  }

  /** The files that the parser gets to see. */
  private List<OpenFile> inputsOf(
      DocumentTool.Changing call, Place target, @Nullable OpenFile old, Plan plan) {
    return switch (call) {
      case WriteDocument write -> {
        requireReplaceable(old, write.overwrite());
        yield List.of();
      }
      case WriteSpreadsheet _ -> old == null || old.opened().size() == 0 ? List.of() : List.of(old);
      case EditDocument _ -> List.of(old != null ? old : held(roots.openFile(target), plan));
      case EditPdf edit -> {
        OpenFile source = held(roots.openFile(edit.path()), plan);
        boolean inPlace = source.path().equals(target.path());
        requireReplaceable(old, inPlace || edit.overwrite());
        OpenFile edited = inPlace && old != null ? old : source;
        String inserted = edit.insertPdf();
        yield inserted == null
            ? List.of(edited)
            : List.of(edited, held(roots.openFile(inserted), plan));
      }
    };
  }

  private static void requireReplaceable(@Nullable OpenFile old, boolean asked) {
    if (old != null && old.opened().size() > 0 && !asked) {
      throw new Refusal(
          ErrorCode.ALREADY_EXISTS,
          "%s holds %d bytes, so nothing was written.".formatted(old.path(), old.opened().size()),
          "Pass overwrite=true to replace it, or choose another name.");
    }
  }

  private static OpenFile held(OpenFile file, Plan plan) {
    plan.hold(file::close);
    return file;
  }

  private Answer parse(
      DocumentTool call,
      List<OpenFile> files,
      Task.@Nullable Output output,
      Consumer<Runnable> onCancel)
      throws IOException {
    List<String> paths = files.stream().map(file -> file.path().toString()).toList();
    var task = new Task(call, paths, output, policy);
    return parsers.run(task, files.stream().map(this::bounded).toList(), onCancel);
  }

  private Content bounded(OpenFile file) {
    Faults.requireWithin(policy, file.path().toString(), file.opened().size());
    return Content.of(file);
  }
}
