package dev.fleetbridge.gateway;

import dev.fleetbridge.gateway.approvals.Approvals;
import dev.fleetbridge.gateway.calls.CallPipeline;
import dev.fleetbridge.gateway.calls.Dispatch;
import dev.fleetbridge.gateway.enrollment.Authorities;
import dev.fleetbridge.gateway.enrollment.Certificates;
import dev.fleetbridge.gateway.enrollment.DeviceTls;
import dev.fleetbridge.gateway.enrollment.Enrollment;
import dev.fleetbridge.gateway.links.DeviceLinks;
import dev.fleetbridge.gateway.links.DevicePort;
import dev.fleetbridge.gateway.links.Downloads;
import dev.fleetbridge.gateway.links.Sightings;
import dev.fleetbridge.gateway.oauth.GrantCallers;
import dev.fleetbridge.gateway.oauth.Issuer;
import dev.fleetbridge.gateway.owner.OwnerDesk;
import dev.fleetbridge.gateway.owner.Standing;
import dev.fleetbridge.gateway.routes.Routes;
import dev.fleetbridge.gateway.sharding.DeviceRouter;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Devices;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Gateways;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.gateway.workspaces.WorkspaceTools;
import dev.fleetbridge.protocol.link.Offer;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;

/** What all other parts of a gateway stand on. None of it needs the actor system. */
record Foundation(
    Home home,
    GatewayConfig config,
    InstantSource clock,
    AuditLog audit,
    Store store,
    Directory directory,
    Authorities authorities,
    Certificates certificates,
    DeviceTls deviceTls,
    Approvals approvals,
    Devices devices) {

  /** The offer is that of the device in this process. */
  static Foundation on(
      Home home, GatewayConfig config, AuditLog audit, Store store, Optional<Offer> offer)
      throws IOException, GeneralSecurityException {
    InstantSource clock = InstantSource.system();
    // The device that a member of a cluster hosts is in the store, where the others see it.
    var directory =
        new Directory(
            store,
            offer.filter(_ -> config.cluster() == null).map(Device::local).stream().toList());
    Authorities authorities = Authorities.open(home, store, directory, clock);
    var certificates =
        new Certificates(
            authorities, Duration.ofSeconds(config.devices().certificateSeconds()), clock);
    return new Foundation(
        home,
        config,
        clock,
        audit,
        store,
        directory,
        authorities,
        certificates,
        new DeviceTls(authorities),
        new Approvals(store, clock),
        new Devices(store));
  }

  void recordHosted(Offer offer) {
    if (config.cluster() == null) {
      directory.rehost(Device.local(offer));
    } else {
      new Gateways(store).host(config.hostedDevice(), offer, clock.instant());
      directory.confirmed();
    }
  }

  Routes routes(Dispatch dispatch, WorkspaceTools workspaces, Issuer issuer) {
    return new Routes(
        directory,
        new CallPipeline(directory, dispatch, approvals, audit, workspaces),
        audit,
        config.filesDevice(),
        new GrantCallers(config.oauth().enabled(), issuer, config.oauth().caps(), clock));
  }

  DeviceLinks serveDevices(Ports ports, DeviceRouter router, Sightings sightings) {
    var links =
        new DeviceLinks(directory, devices, sightings, router.connections(), certificates, audit);
    directory.watch(links::closeRevoked);
    var enrollment = new Enrollment(certificates, devices, directory, audit, clock);
    DevicePort.serve(
        ports.deviceSocket(), deviceTls, enrollment, links, new Downloads(home), audit);
    return links;
  }

  OwnerDesk desk(Ports ports, DeviceRouter router) {
    var standing =
        new Standing(
            home,
            ports.mcpUrl(),
            config.devices().host(),
            ports.deviceSocket().getLocalPort(),
            Duration.ofSeconds(config.devices().inviteSeconds()),
            router.presence());
    return new OwnerDesk(store, directory, authorities, audit, standing, clock);
  }
}
