package dev.fleetbridge.device.desktop;

import dev.fleetbridge.device.linux.Kernel;
import dev.fleetbridge.device.sandbox.spawn.SearchPath;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.desktop.ListWindows;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import oshi.SystemInfo;
import oshi.software.os.OSDesktopWindow;

/**
 * The desktop's windows, as OSHI finds them. On Linux it asks an X server through xwininfo and
 * xprop.
 */
final class VisibleWindows {
  private static final int MAX_WINDOWS = 100;
  private static final int MAX_TITLE_CHARS = 250;

  private VisibleWindows() {}

  static ListWindows.Result list() {
    if (Kernel.IS_LINUX) {
      requireX11(System.getenv());
    }
    return of(new SystemInfo().getOperatingSystem().getDesktopWindows(true));
  }

  /** Without this, a machine that cannot be asked would look like one with no windows. */
  static void requireX11(Map<String, String> environment) {
    if (environment.getOrDefault("DISPLAY", "").isEmpty()) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "This device has no X display, and Wayland does not reveal its windows.",
          "Its owner can start it from a desktop session, with DISPLAY set.");
    }
    SearchPath path = SearchPath.of(environment);
    if (Stream.of("xwininfo", "xprop").anyMatch(tool -> path.find(tool, Path.of("/")).isEmpty())) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "Listing windows needs xwininfo and xprop.",
          "The owner can install x11-utils.");
    }
  }

  static ListWindows.Result of(List<OSDesktopWindow> found) {
    List<OSDesktopWindow> titled =
        found.stream().filter(window -> !window.getTitle().isBlank()).toList();
    return new ListWindows.Result(
        titled.stream().limit(MAX_WINDOWS).map(VisibleWindows::shown).toList(), titled.size());
  }

  private static ListWindows.Window shown(OSDesktopWindow window) {
    String title = window.getTitle().replaceAll("\\p{Cntrl}", " ");
    return new ListWindows.Window(
        "0x" + Long.toHexString(window.getWindowId()),
        title.substring(0, Math.min(title.length(), MAX_TITLE_CHARS)));
  }
}
