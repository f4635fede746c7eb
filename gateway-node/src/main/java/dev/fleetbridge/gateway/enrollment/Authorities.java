package dev.fleetbridge.gateway.enrollment;

import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.gateway.store.StoredAuthority;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.tls.Keys;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The authority that signs for devices, and those before it that are still trusted. */
public final class Authorities {
  private final Store store;
  private final Directory directory;
  private final FleetKey fleetKey;
  private final InstantSource clock;
  private final Map<String, Authority> opened = new ConcurrentHashMap<>();

  /** Makes the first authority if the fleet has none. */
  public static Authorities open(Home home, Store store, Directory directory, InstantSource clock)
      throws IOException, GeneralSecurityException {
    boolean isNewFleet = directory.confirmed().authorities().isEmpty();
    var authorities = new Authorities(store, directory, FleetKey.of(home, isNewFleet), clock);
    if (isNewFleet) {
      authorities.stored(Authority.create()).addAsFirst(store);
      directory.confirmed();
    }
    // A wrong fleet key is found now, and not when the first device dials.
    authorities.current();
    return authorities;
  }

  private Authorities(Store store, Directory directory, FleetKey fleetKey, InstantSource clock) {
    this.store = store;
    this.directory = directory;
    this.fleetKey = fleetKey;
    this.clock = clock;
  }

  public FleetKey fleetKey() {
    return fleetKey;
  }

  public Authority current() {
    return directory.lastKnown().authorities().stream()
        .filter(stored -> stored.retiresAt() == null)
        .map(this::unseal)
        .findFirst()
        .orElseThrow();
  }

  List<Authority> trusted() {
    return directory.lastKnown().authorities().stream()
        .filter(stored -> stored.retiresAt() == null || stored.retiresAt().isAfter(clock.instant()))
        .map(this::unseal)
        .toList();
  }

  /** Signs with a new authority from now on. Devices move to it as they connect. */
  public Authority rotate(Duration overlap) throws IOException, GeneralSecurityException {
    Authority next = Authority.create();
    stored(next).addAsSuccessor(store, clock.instant(), clock.instant().plus(overlap));
    directory.confirmed();
    return next;
  }

  private StoredAuthority stored(Authority authority) throws GeneralSecurityException {
    return new StoredAuthority(
        authority.pin(),
        Keys.store(authority.certificate().getEncoded()),
        fleetKey.seal(Keys.store(authority.key().getEncoded())),
        null);
  }

  private Authority unseal(StoredAuthority stored) {
    return opened.computeIfAbsent(
        stored.pin(),
        _ -> {
          try {
            return new Authority(
                Keys.privateKey(fleetKey.open(stored.sealedKey())),
                Keys.certificate(stored.certificate()));
          } catch (GeneralSecurityException e) {
            throw new IllegalStateException("A stored authority is damaged", e);
          }
        });
  }
}
