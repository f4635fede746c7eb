package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.tools.ToolCall;
import org.jspecify.annotations.Nullable;

/** Tools for a device's browser. Those without a {@code tab_id} use the caller's working tab. */
public sealed interface BrowserTool extends ToolCall {
  /** Looks, and changes nothing. */
  sealed interface Looking extends BrowserTool
      permits ListTabs,
          GetActiveTab,
          GetPageState,
          GetAccessibilityTree,
          GetPageText,
          GetDom,
          FindElements,
          GetElementState,
          Screenshot,
          WaitFor,
          ListDownloads,
          GetRoutingPolicy {}

  /** Changes which tabs there are or which is in use, and touches no page. */
  sealed interface Arranging extends BrowserTool permits SelectAiTab, ActivateTab, CloseTab {}

  /** Loads a page. */
  sealed interface Navigating extends BrowserTool
      permits OpenTab, Navigate, GoBack, GoForward, Reload {}

  /** Gives input to a page. */
  sealed interface Acting extends BrowserTool
      permits Click,
          DoubleClick,
          Hover,
          TypeText,
          SelectOption,
          PressKey,
          Scroll,
          HandleDialog,
          UploadFile,
          DownloadFile {
    @Nullable String tabId();

    default @Nullable String elementId() {
      return null;
    }

    default @Nullable Expectation expect() {
      return null;
    }
  }
}
