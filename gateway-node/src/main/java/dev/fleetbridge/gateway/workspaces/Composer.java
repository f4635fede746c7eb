package dev.fleetbridge.gateway.workspaces;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.calls.Caller;
import dev.fleetbridge.gateway.mcp.Offerings;
import dev.fleetbridge.gateway.mcp.Prompt;
import dev.fleetbridge.gateway.mcp.Resource;
import dev.fleetbridge.gateway.store.Workspace;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.Toolset;
import dev.fleetbridge.protocol.tools.files.GetFileInfo;
import dev.fleetbridge.protocol.tools.workflow.ComposePrompt;
import dev.fleetbridge.protocol.tools.workflow.ComposePrompt.Mode;
import dev.fleetbridge.protocol.tools.workflow.Lines;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves compose_prompt, and offers its slash commands as prompts and its box as an MCP App. */
public final class Composer {
  private static final String WIDGET = "ui://fleetbridge/compose-prompt-v1.html";
  private static final String TASK = "task";
  private static final Pattern SLASH = Pattern.compile("\\s*+/([A-Za-z]++)(?:\\s++|$)");

  /** An @ inside a word is an address. Punctuation after a path is the sentence's. */
  private static final Pattern MENTION =
      Pattern.compile("(?<![^\\s(])@(?:\"([^\"\\n]++)\"|([^\\s\"]*[^\\s\".,;:!?)]))");

  private static final Offerings OFFERINGS = offerings();

  private Composer() {}

  public static Offerings offeredTo(Caller caller) {
    return caller.toolsets().contains(Toolset.WORKFLOW) ? OFFERINGS : Offerings.NONE;
  }

  static CompletableFuture<ComposePrompt.Result> compose(ComposePrompt call, Errands errands) {
    Matcher slash = SLASH.matcher(call.input());
    Optional<Mode> typed =
        slash.lookingAt() ? Names.find(Mode.class, slash.group(1)) : Optional.empty();
    String task = (typed.isPresent() ? call.input().substring(slash.end()) : call.input()).strip();
    Mode mode = typed.orElse(call.mode());
    List<String> paths =
        Stream.concat(
                MENTION
                    .matcher(task)
                    .results()
                    .map(found -> requireNonNullElse(found.group(1), found.group(2))),
                call.selectedContext().stream())
            .map(
                path ->
                    call.path().equals(".") || Workspace.isAbsolute(path)
                        ? path
                        : call.path() + "/" + path)
            .distinct()
            .toList();
    if (paths.size() > ComposePrompt.MAX_PATHS) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "The prompt names " + paths.size() + " paths.",
          "Name at most " + ComposePrompt.MAX_PATHS + ", or their folder.");
    }
    return errands
        .texts(paths.stream().map(GetFileInfo::new))
        .thenApply(
            infos -> {
              var found = new ArrayList<String>();
              var missing = new ArrayList<String>();
              for (int i = 0; i < paths.size(); i++) {
                (infos.get(i).ok() ? found : missing).add(paths.get(i));
              }
              String prompt =
                  text(mode, task)
                      + (call.includeContextPack() ? "\nCall workspace_snapshot first." : "")
                      + Lines.labelled("Read first", found)
                      + Lines.labelled("Named, but not found in the workspace", missing);
              return new ComposePrompt.Result(prompt.strip(), mode, found, missing);
            });
  }

  private static String text(@Nullable Mode mode, String task) {
    return mode == null ? task : (mode.instruction() + "\n\n" + task).strip();
  }

  private static Offerings offerings() {
    List<Prompt> prompts =
        Stream.of(Mode.values())
            .map(
                mode ->
                    new Prompt(
                        Names.of(mode),
                        mode.summary(),
                        List.of(new Prompt.Argument(TASK, "What to work on.", false)),
                        given -> text(mode, given.getOrDefault(TASK, ""))))
            .toList();
    ObjectNode frame = Json.object();
    ObjectNode network = frame.putObject("ui").put("prefersBorder", true).putObject("csp");
    network.putArray("connectDomains");
    network.putArray("resourceDomains");
    ObjectNode link =
        Json.object().put("openai/outputTemplate", WIDGET).put("openai/widgetAccessible", true);
    link.putObject("ui").put("resourceUri", WIDGET);
    return new Offerings(
        prompts,
        List.of(
            new Resource(WIDGET, "Prompt box", "text/html;profile=mcp-app", frame, Composer::page)),
        Map.of(ToolCatalog.of(ComposePrompt.class).name(), link));
  }

  private static String page() {
    try (InputStream page =
        requireNonNull(Composer.class.getResourceAsStream("/widget/compose-prompt.html"))) {
      return new String(page.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
