package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_get_page_text",
    summary = "Read a page's visible text.",
    scope = Scope.READ_BROWSER,
    effect = Effect.READS)
public record GetPageText(
    @Role(Role.Kind.HANDLE) @Nullable String tabId,
    @Doc("First line, from 0.") @Default("0") @Range(min = 0) int offset,
    @Default("20000") @Range(min = 500, max = 29_000) int maxChars)
    implements BrowserTool.Looking {}
