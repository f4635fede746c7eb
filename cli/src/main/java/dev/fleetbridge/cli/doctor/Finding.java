package dev.fleetbridge.cli.doctor;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Visible;
import dev.fleetbridge.runtime.Failures;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * The result of one check, as `doctor --json` prints it.
 *
 * @param remedy null if all is well
 */
public record Finding(String check, Status status, String detail, @Nullable String remedy) {
  public enum Status {
    OK,
    WARNING,
    FAILED
  }

  static Finding ok(String check, String detail) {
    return new Finding(check, Status.OK, detail, null);
  }

  static Finding warning(String check, String detail, String remedy) {
    return new Finding(check, Status.WARNING, detail, remedy);
  }

  static Finding failed(String check, String detail, String remedy) {
    return new Finding(check, Status.FAILED, detail, remedy);
  }

  static Finding failed(String check, Problem problem) {
    return failed(check, problem.message(), problem.remedy());
  }

  /** What the examination finds. If it cannot be made, that is the finding. */
  static List<Finding> of(String check, Callable<List<Finding>> examination) {
    try {
      return examination.call();
    } catch (GeneralSecurityException damaged) {
      return List.of(
          failed(
              check,
              "A key or certificate is damaged: " + damaged.getMessage(),
              "Restore it from a backup, or enrol the device again."));
    } catch (Exception failure) {
      return List.of(failed(check, Failures.problemOf(failure)));
    }
  }

  String render() {
    String indent = "\n" + " ".repeat(22);
    return "%-8s %-12s %s"
        .formatted(
            Names.of(status),
            check,
            (detail + (remedy == null ? "" : "\n" + remedy))
                .lines()
                .map(Visible::escape)
                .collect(joining(indent)));
  }
}
