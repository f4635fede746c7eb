package dev.fleetbridge.device.files.journal;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.Change;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.patch.DeltaType;
import com.github.difflib.patch.Patch;
import dev.fleetbridge.device.text.Encoding;
import dev.fleetbridge.protocol.Limits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Unified diffs of a change's files, of bounded size and cost. */
final class TextDiff {
  private static final int MAX_FILE_BYTES = 2 * 1024 * 1024;
  private static final int MAX_CHARS = Limits.REPLY_CHARS - 2000;
  private static final int CONTEXT_LINES = 3;

  /** The search for a shortest diff is quadratic in the number of lines that differ. */
  private static final int MAX_EDITS = 1000;

  private TextDiff() {}

  interface StepLines {
    List<String> at(int step) throws IOException;
  }

  static String ofSteps(int steps, StepLines lines) throws IOException {
    var text = new StringBuilder();
    for (int step = 0; step < steps; step++) {
      for (String line : lines.at(step)) {
        if (text.length() + line.length() > MAX_CHARS) {
          return text + "[the rest of the diff is left out]";
        }
        text.append(line).append('\n');
      }
    }
    return text.toString();
  }

  static boolean isTooLarge(PutStep step) {
    return Math.max(step.savedBytes(), step.inverse().savedBytes()) > MAX_FILE_BYTES;
  }

  static List<String> of(PutStep step, Content old, Content fresh) throws IOException {
    List<String> before = linesIn(old);
    List<String> after = linesIn(fresh);
    if (before == null || after == null) {
      return notText(step.path());
    }
    List<String> diff =
        UnifiedDiffUtils.generateUnifiedDiff(
            step.before() == null ? "/dev/null" : step.path(),
            step.after() == null ? "/dev/null" : step.path(),
            before,
            patch(before, after),
            CONTEXT_LINES);
    return diff.isEmpty() ? List.of("wrote " + step.path() + ", and changed no line's text") : diff;
  }

  private static Patch<String> patch(List<String> before, List<String> after) {
    try {
      return DiffUtils.diff(before, after, new GivingUp());
    } catch (CancellationException tooDifferent) {
      return Patch.generate(
          before, after, List.of(new Change(DeltaType.CHANGE, 0, before.size(), 0, after.size())));
    }
  }

  static @Nullable List<String> linesIn(Content content) throws IOException {
    if (content.size() > MAX_FILE_BYTES) {
      return null;
    }
    ByteBuffer all = ByteBuffer.allocate((int) content.size());
    content.writeTo(all::put);
    Encoding encoding = Encoding.of(all.array(), null);
    return encoding == null
        ? null
        : encoding.decode(all.array(), encoding.bomLength(), all.position()).lines().toList();
  }

  static List<String> notText(String path) {
    return List.of("changed " + path + ", which is binary or too large for a diff");
  }

  private static final class GivingUp implements DiffAlgorithmListener {
    @Override
    public void diffStep(int edits, int most) {
      if (edits > MAX_EDITS) {
        throw new CancellationException();
      }
    }

    @Override
    public void diffStart() {}

    @Override
    public void diffEnd() {}
  }
}
