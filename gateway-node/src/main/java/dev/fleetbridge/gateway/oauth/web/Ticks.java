package dev.fleetbridge.gateway.oauth.web;

import dev.fleetbridge.gateway.oauth.Caps;
import dev.fleetbridge.gateway.routes.Routes;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.policy.Selector;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.Toolset;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.pekko.http.javadsl.model.Query;

/**
 * What is ticked on the consent page.
 *
 * @param typed more devices, as names or labels
 */
record Ticks(Set<String> scopes, Set<String> devices, String typed, Set<String> toolsets) {
  static final String EVERY_DEVICE = "*";

  /** Only reading, whatever the client asks for, and no device unless there is no choice. */
  static Ticks atFirst(List<Device> devices, String resourcePath) {
    return new Ticks(
        Set.of(Names.of(Scope.READ)),
        devices.size() == 1 ? Set.of(devices.getFirst().name()) : Set.of(),
        "",
        Routes.usualToolsetsAt(resourcePath).stream().map(Names::of).collect(Collectors.toSet()));
  }

  static Ticks in(Query form) {
    return new Ticks(
        Set.copyOf(form.getAll("scope")),
        Set.copyOf(form.getAll("device")),
        form.getOrElse("selector", "").strip(),
        Set.copyOf(form.getAll("toolset")));
  }

  Grant toGrant(Caps caps, List<Device> offered) {
    var grant =
        new Grant(
            chosen(caps.scopes(), scopes, "permission"),
            devicesAmong(offered),
            chosen(caps.toolsets(), toolsets, "toolset"),
            Grant.Route.COMPUTER);
    grant.scopes().forEach(scope -> requireItsToolset(scope, grant));
    return grant;
  }

  /** Some scopes belong to one toolset, and would silently give nothing without it. */
  private static void requireItsToolset(Scope scope, Grant grant) {
    List<Toolset> homes =
        ToolCatalog.all().stream()
            .filter(tool -> tool.scope() == scope)
            .map(ToolSpec::toolset)
            .distinct()
            .toList();
    if (!Scope.DEFAULTS.contains(scope) && homes.size() == 1 && !grant.includes(homes.getFirst())) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "%s gives nothing without the toolset %s.".formatted(scope, Names.of(homes.getFirst())),
          "Tick both, or neither.");
    }
  }

  private Set<String> devicesAmong(List<Device> offered) {
    var terms = new TreeSet<>(devices);
    Stream.of(typed.split(",", -1))
        .map(String::strip)
        .filter(term -> !term.isEmpty())
        .forEach(terms::add);
    if (terms.isEmpty()) {
      throw nothing("device");
    }
    if (terms.contains(EVERY_DEVICE)) {
      return Set.of();
    }
    if (Selector.of(terms) instanceof Selector.Named(var names)) {
      var unknown = new TreeSet<>(names);
      offered.forEach(device -> unknown.remove(device.name()));
      if (!unknown.isEmpty()) {
        throw new Refusal(
            ErrorCode.UNKNOWN_DEVICE,
            "No device named " + Names.quote(unknown.first()) + " can be granted.",
            "Check the name, and oauth.allow_devices in gateway.yaml.");
      }
    }
    return terms;
  }

  private static <E extends Enum<E>> Set<E> chosen(
      Set<E> offered, Set<String> ticked, String noun) {
    var chosen = new TreeSet<>(offered);
    chosen.removeIf(choice -> !ticked.contains(Names.of(choice)));
    if (chosen.isEmpty()) {
      throw nothing(noun);
    }
    return chosen;
  }

  private static Refusal nothing(String noun) {
    return new Refusal(
        ErrorCode.INVALID_ARGUMENT, "No " + noun + " is ticked.", "Tick at least one, or deny.");
  }
}
