package dev.fleetbridge.device.repo.review;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.repo.git.Patch;
import dev.fleetbridge.device.repo.git.Repository;
import dev.fleetbridge.device.repo.git.WorkTree;
import dev.fleetbridge.device.repo.sources.SourceText;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.repo.Finding;
import dev.fleetbridge.protocol.tools.repo.Finding.Priority;
import dev.fleetbridge.protocol.tools.repo.ReviewDiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** One review_diff call. */
public final class Review {
  private static final int MAX_FINDINGS = 100;
  private static final int MAX_NEW_FILES = 10_000;

  private final Findings findings = new Findings(List.of(Rule.values()), MAX_FINDINGS);
  private final WorkTree tree;
  private int files;
  private int addedLines;

  private Review(WorkTree tree) {
    this.tree = tree;
  }

  public static ReviewDiff.Result of(WorkTree tree, ReviewDiff call) throws IOException {
    var review = new Review(tree);
    String base = call.base();
    if (call.staged() || call.commit() != null || (base != null && base.contains(".."))) {
      Patch patch = tree.patch(call.staged(), base, call.commit());
      review.check(patch);
      review.noteHidden(patch.hiddenFiles());
    } else {
      boolean hasBase = base != null || tree.hasCommit();
      if (hasBase) {
        review.check(tree.patch(false, requireNonNullElse(base, "HEAD"), null));
      }
      review.checkWhole(tree.untracked(!hasBase));
      review.noteHidden(tree.hiddenFilesStaged());
    }
    return review.result();
  }

  private void check(Patch patch) {
    Patch.Size size = patch.read(findings::check);
    files += size.files();
    addedLines += size.added();
    Repository repository = tree.repository();
    for (String path : patch.binaryPaths()) {
      if (!SourceText.at(repository.roots(), repository.top().resolve(path)).orElse("").isEmpty()) {
        findings.add(
            new Finding(
                Priority.P2,
                "not-reviewed",
                path,
                1,
                "Git takes this text for binary, as it does UTF-16. Run security_scan on it."));
      }
    }
  }

  private void checkWhole(List<String> newFiles) {
    if (newFiles.size() > MAX_NEW_FILES) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "There are more than " + MAX_NEW_FILES + " untracked files.",
          "Add build output to .gitignore, or give a path.");
    }
    Repository repository = tree.repository();
    for (String path : newFiles) {
      files++;
      Path file = repository.top().resolve(path);
      Optional<String> text =
          Files.isSymbolicLink(file) ? Optional.of("") : SourceText.at(repository.roots(), file);
      if (text.isEmpty()) {
        findings.add(
            new Finding(
                Priority.P2, "not-reviewed", path, 1, "It is too large, or could not be read."));
      } else {
        addedLines += (int) text.get().lines().count();
        findings.check(path, 1, text.get());
      }
    }
  }

  private void noteHidden(long count) {
    if (count > 0) {
      findings.add(
          new Finding(
              Priority.P2,
              "hidden-file",
              ".",
              0,
              "The change includes "
                  + Wording.count(count, "file")
                  + " on the deny list, which could not be reviewed."));
    }
  }

  private ReviewDiff.Result result() {
    List<Finding> worst = findings.worst();
    ReviewDiff.Verdict verdict =
        worst.isEmpty()
            ? (files == 0 ? ReviewDiff.Verdict.CLEAN : ReviewDiff.Verdict.PASS)
            : switch (worst.getFirst().priority()) {
              case P1 -> ReviewDiff.Verdict.BLOCK;
              case P2 -> ReviewDiff.Verdict.WARN;
              case P3 -> ReviewDiff.Verdict.PASS;
            };
    return new ReviewDiff.Result(
        tree.repository().top().toString(), verdict, files, addedLines, findings.total(), worst);
  }
}
