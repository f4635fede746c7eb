package dev.fleetbridge.device.files.journal;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.fleetbridge.device.disk.OpenFile;
import java.io.IOException;
import java.util.List;

/**
 * One atomic, durable and reversible change to the disk. A step saves some bytes in the journal
 * before it acts, and those bytes are the content that its inverse writes.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "step")
@JsonSubTypes({
  @JsonSubTypes.Type(value = PutStep.class, name = "put"),
  @JsonSubTypes.Type(value = AppendStep.class, name = "append"),
  @JsonSubTypes.Type(value = FolderStep.class, name = "folder"),
  @JsonSubTypes.Type(value = MoveStep.class, name = "move")
})
sealed interface Step permits PutStep, AppendStep, FolderStep, MoveStep {
  /** The real paths that it touches. */
  List<String> paths();

  Step inverse();

  /** How many bytes it saves. */
  default long savedBytes() {
    return 0;
  }

  /** Whether the disk is as the step expects to find it. */
  boolean canRun(Site site) throws IOException;

  /** Checks the disk, saves through the log, waits for the log, and only then acts. */
  void run(Site site, Content content, Log log) throws IOException;

  /** Clears away what an interrupted run left, so that the step has either happened or not. */
  default void tidy(Site site, Content saved) throws IOException {}

  /** Where a step saves what it is about to replace. */
  interface Log {
    /** For a rollback, whose own steps need not be kept. */
    Log NONE = _ -> () -> {};

    /** Writes the bytes, and starts making them durable. */
    Pending save(Content saved) throws IOException;

    /** Closes a file that the step has replaced, now or soon. */
    default void release(OpenFile replaced) {
      replaced.close();
    }
  }

  /** A save that is on its way to the disk. */
  interface Pending {
    void await() throws IOException;
  }
}
