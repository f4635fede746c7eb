package dev.fleetbridge.device.processes;

import dev.fleetbridge.device.sandbox.Grants;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Explains the errors that the sandbox causes, which programs report as faults of the machine. */
final class Hints {
  private static final Pattern OFFLINE =
      Pattern.compile(
          "Network is unreachable|not resolve host|name resolution|EAI_AGAIN|ENOTFOUND|ENETUNREACH|Unknown ?[Hh]ost");
  private static final Pattern GUARDED =
      Pattern.compile("Read-only file system|Device or resource busy|EROFS|EBUSY");

  private static final Pattern HIDDEN_FROM_GIT =
      Pattern.compile("can only add regular files|unsupported file type|unable to index file");

  private Hints() {}

  static List<String> forFailure(String output, Grants grants) {
    var hints = new ArrayList<String>();
    if (!grants.network() && OFFLINE.matcher(output).find()) {
      hints.add("The sandbox has no network. Call with network=true to ask for it.");
    }
    if (GUARDED.matcher(output).find()) {
      hints.add(
          "Commands write only in writable roots, $HOME and $TMPDIR, and cannot move hidden files."
              + (grants.protectedFiles()
                  ? ""
                  : " Git config, hooks and the like need change_protected=true."));
    }
    if (HIDDEN_FROM_GIT.matcher(output).find()) {
      hints.add(
          "Git met a file that the deny list hides. Name the files to add, or have the owner list it in filesystem.deny_except.");
    }
    return hints;
  }
}
