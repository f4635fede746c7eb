package dev.fleetbridge.gateway.owner;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.gateway.sharding.Presence;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.gateway.store.Workspace;
import dev.fleetbridge.gateway.store.Workspaces;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.Visible;
import dev.fleetbridge.runtime.control.ControlAnswer;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Carries out the owner's commands on workspaces. */
public record WorkspaceDesk(OwnerDesk owner) {
  private static final int MAX_WORKSPACES = 1000;
  private static final int MAX_ID_CHARS = 32;
  private static final int HASH_DIGITS = 8;
  private static final Pattern ID = Pattern.compile("[a-z0-9][a-z0-9_-]{0,31}");
  private static final Pattern PRINTABLE = Pattern.compile("\\P{Cntrl}{1,4000}");

  /**
   * The stable form of {@code workspace status --json}.
   *
   * @param obstacle why it takes no calls, or null if it does
   */
  public record Status(
      Workspace workspace,
      @Nullable String url,
      Presence.State device,
      @Nullable String obstacle) {}

  ControlAnswer status(String id, boolean json) {
    Workspace workspace = named(id);
    var status =
        new Status(
            workspace,
            owner.standing().mcpUrl() == null ? null : urlOf(workspace),
            owner.standing().presence().stateOf(workspace.device()),
            obstacleTo(workspace));
    return new ControlAnswer(
        status.obstacle() == null,
        json ? Json.text(status) : describe(workspace),
        requireNonNullElse(status.obstacle(), "It takes calls.") + doubts(fleet(), workspace));
  }

  private @Nullable String obstacleTo(Workspace workspace) {
    Presence presence = owner.standing().presence();
    String trouble = presence.trouble(workspace.device());
    if (!workspace.enabled()) {
      return "It takes no calls until `fleetbridge workspace start " + workspace.id() + "`.";
    }
    if (owner.standing().mcpUrl() == null) {
      return "The gateway is not running. Run `fleetbridge start`.";
    }
    if (!presence.isOnline(workspace.device())) {
      return workspace.device() + " is offline. Run `fleetbridge doctor` there.";
    }
    return trouble == null
        ? null
        : workspace.device() + " is degraded: " + Visible.escape(trouble) + ".";
  }

  ControlAnswer turn(String id, boolean started) {
    var table = new Workspaces(owner.store());
    return started
        ? change("started", named(id), table::start, "")
        : change(
            "stopped",
            named(id),
            workspace -> table.stop(workspace, owner.clock().instant()),
            " It takes no calls until it is started again.");
  }

  ControlAnswer remove(String id, boolean purge) {
    return change(
        "removed",
        named(id),
        workspace -> new Workspaces(owner.store()).remove(workspace, purge),
        purge
            ? " Its notes, decisions, plan and checkpoint are gone."
            : " Adding it again for the same folder brings its notes back.");
  }

  ControlAnswer list(boolean json) {
    Collection<Workspace> all = fleet().workspaces();
    return json
        ? ControlAnswer.of(Json.text(all))
        : Reports.table(
            List.of("ID", "STATE", "DEVICE", "PROFILE", "FOLDERS"),
            "No workspaces. Add one with `fleetbridge workspace add ID DIR`.",
            all.stream()
                .map(
                    workspace ->
                        List.of(
                            workspace.id(),
                            workspace.enabled() ? "started" : "stopped",
                            workspace.device(),
                            Names.of(workspace.profile()),
                            String.join(",", workspace.folders())))
                .toList());
  }

  /** Without an id, a folder that is a workspace already is left as the owner set it. */
  public ControlAnswer add(OwnerRequest.AddWorkspace request) {
    Fleet fleet = fleet();
    request.folders().forEach(WorkspaceDesk::checkFolder);
    Predicate<Workspace> samePlace =
        known ->
            known.device().equals(request.device())
                && known.folder().equals(request.folders().getFirst());
    Optional<Workspace> known = fleet.workspaces().stream().filter(samePlace).findFirst();
    if (request.id() == null && known.isPresent()) {
      return new ControlAnswer(true, known.get().id(), describe(known.get()));
    }
    String id = request.id() == null ? freeId(fleet, request) : request.id();
    check(fleet, id, request.device());
    if (fleet.workspace(id).filter(samePlace.negate()).isPresent()) {
      throw new Refusal(
          ErrorCode.ALREADY_EXISTS,
          "The workspace " + id + " is another folder.",
          "Choose another id, or run `fleetbridge workspace remove " + id + "` first.");
    }
    var workspace = Workspace.of(id, request.device(), request.folders(), request.profile());
    Fleet now =
        owner.onRecord(
            "workspace_added",
            workspace.device(),
            Json.text(workspace),
            () -> {
              new Workspaces(owner.store()).put(workspace);
              return fleet();
            });
    return new ControlAnswer(
        true, id, describe(now.workspace(id).orElse(workspace)) + doubts(fleet, workspace));
  }

  private ControlAnswer change(
      String done, Workspace workspace, Consumer<Workspace> change, String more) {
    owner.onRecord(
        "workspace_" + done,
        workspace.device(),
        workspace.id(),
        () -> {
          change.accept(workspace);
          return fleet();
        });
    return new ControlAnswer(
        true, "", "The workspace " + workspace.id() + " is " + done + "." + more);
  }

  private String urlOf(Workspace workspace) {
    return requireNonNullElse(owner.standing().mcpUrl(), "/mcp") + "/workspaces/" + workspace.id();
  }

  private String describe(Workspace workspace) {
    return "The workspace %s is %s on %s%s, %s."
        .formatted(
            workspace.id(),
            String.join(" and ", workspace.folders()),
            workspace.device(),
            workspace.profile() == Profile.FULL
                ? ""
                : ", narrowed to " + Names.of(workspace.profile()),
            workspace.enabled() ? "served at " + urlOf(workspace) : "and is stopped");
  }

  /** Only the device can tell for sure, and it may share the folder later. */
  private static String doubts(Fleet fleet, Workspace workspace) {
    List<String> roots =
        fleet
            .device(workspace.device())
            .map(device -> List.<String>copyOf(device.offer().getRootsList()))
            .orElse(List.of());
    return workspace.folders().stream()
        .filter(
            folder ->
                !roots.isEmpty()
                    && !folder.startsWith("~")
                    && roots.stream().noneMatch(root -> Workspace.holds(root, folder)))
        .map(
            folder ->
                "\n%s is outside what %s shares (%s), and a workspace cannot widen that."
                    .formatted(
                        folder, workspace.device(), Visible.escape(String.join(", ", roots))))
        .collect(joining());
  }

  private static String freeId(Fleet fleet, OwnerRequest.AddWorkspace request) {
    String folder = request.folders().getFirst();
    String name = folder.replaceAll("[/\\\\]+$", "").replaceAll(".*[/\\\\]", "");
    String slug = slugOf(name, MAX_ID_CHARS);
    return fleet.workspace(slug).isEmpty()
        ? slug
        : slugOf(name, MAX_ID_CHARS - HASH_DIGITS - 1)
            + "-"
            + Sha256.hex(request.device() + folder).substring(0, HASH_DIGITS);
  }

  private static String slugOf(String name, int chars) {
    String slug = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceAll("^-", "");
    slug = slug.substring(0, Math.min(chars, slug.length())).replaceAll("-$", "");
    return slug.isEmpty() ? "workspace" : slug;
  }

  private static void check(Fleet fleet, String id, String device) {
    if (!ID.matcher(id).matches()) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          Names.quote(id) + " cannot name a workspace.",
          "Use up to 32 lower-case letters, digits, dashes and underscores.");
    }
    DeviceDesk.requireKnown(fleet, device);
    if (fleet.workspaces().size() >= MAX_WORKSPACES && fleet.workspace(id).isEmpty()) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "There are " + MAX_WORKSPACES + " workspaces already.",
          "Remove one with `fleetbridge workspace remove`.");
    }
  }

  private static void checkFolder(String folder) {
    if (!Workspace.isAbsolute(folder) || !PRINTABLE.matcher(folder).matches()) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          Names.quote(Visible.escape(folder)) + " is not an absolute path.",
          "Give a folder on another device by its full path, or starting with '~/' in quotes.");
    }
  }

  private Workspace named(String id) {
    return fleet()
        .workspace(id)
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.NOT_FOUND,
                    "There is no workspace " + Names.quote(id) + ".",
                    "`fleetbridge workspace list` lists them."));
  }

  private Fleet fleet() {
    return owner.directory().confirmed();
  }
}
