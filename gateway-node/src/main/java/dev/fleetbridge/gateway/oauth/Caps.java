package dev.fleetbridge.gateway.oauth;

import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.policy.Selector;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Toolset;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The most that the config lets any grant hold. It is applied to every request. */
public record Caps(
    Set<Scope> scopes, Set<String> deviceTerms, Selector devices, Set<Toolset> toolsets) {
  public Caps(Set<Scope> scopes, Set<String> deviceTerms, Set<Toolset> toolsets) {
    this(scopes, deviceTerms, Selector.of(deviceTerms), toolsets);
  }

  public Grant narrow(Grant grant, Fleet fleet) {
    Set<Toolset> keptToolsets = those(toolsets, grant::includes);
    boolean anyDevice = devices instanceof Selector.Everything;
    Set<String> keptDevices = anyDevice ? grant.devices() : inBoth(grant.selector(), fleet);
    // A grant reads an empty list as "all", so one that has lost them all loses its scopes.
    if (keptToolsets.isEmpty() || (!anyDevice && keptDevices.isEmpty())) {
      return new Grant(Set.of(), grant.devices(), grant.toolsets(), grant.route());
    }
    return new Grant(
        those(scopes, grant.scopes()::contains), keptDevices, keptToolsets, grant.route());
  }

  /** The devices that the owner may choose from. */
  public List<Device> devicesOf(Fleet fleet) {
    return fleet.devices().stream().filter(device -> device.isIn(devices)).toList();
  }

  private Set<String> inBoth(Selector granted, Fleet fleet) {
    return switch (granted) {
      case Selector.Everything _ -> deviceTerms;
      case Selector.Named(var names) ->
          those(
              names, name -> fleet.device(name).filter(device -> device.isIn(devices)).isPresent());
      case Selector.Labelled _ ->
          devicesOf(fleet).stream()
              .filter(device -> device.isIn(granted))
              .map(Device::name)
              .collect(Collectors.toSet());
    };
  }

  private static <T> Set<T> those(Set<T> all, Predicate<T> kept) {
    return all.stream().filter(kept).collect(Collectors.toSet());
  }
}
