package dev.fleetbridge.gateway.store;

import dev.fleetbridge.protocol.Sha256;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;

/** Tokens and devices at one revision of the store. */
public final class Fleet {
  private final long revision;
  private final List<StoredAuthority> authorities;
  private final List<String> gateways;
  private final List<Device> unrevoked;
  private final SortedMap<String, Workspace> workspaces;
  private final Map<String, Workspace> workspacesByKey = new HashMap<>();
  private final Map<String, Token> tokensBySecretHash;
  private final Map<String, AccessToken> accessTokens;
  private final Set<String> grantIds = new HashSet<>();
  private final Map<String, Token> tokensById = new HashMap<>();
  private final Map<String, Device> devicesByName = new HashMap<>();
  private final Map<String, Device> devicesByKey = new HashMap<>();

  Fleet(
      long revision,
      Map<String, Token> tokensBySecretHash,
      Map<String, AccessToken> accessTokens,
      List<Device> devices,
      List<StoredAuthority> authorities,
      List<String> gateways,
      SortedMap<String, Workspace> workspaces) {
    this.workspaces = workspaces;
    workspaces.values().forEach(workspace -> workspacesByKey.put(workspace.stateKey(), workspace));
    this.gateways = gateways;
    unrevoked = devices.stream().filter(device -> !device.revoked()).toList();
    this.authorities = authorities;
    this.revision = revision;
    this.tokensBySecretHash = tokensBySecretHash;
    tokensBySecretHash.values().forEach(token -> tokensById.put(token.id(), token));
    this.accessTokens = accessTokens;
    accessTokens.values().forEach(token -> grantIds.add(token.caller().id()));
    for (Device device : devices) {
      devicesByName.put(device.name(), device);
      devicesByKey.put(device.keyPin(), device);
    }
  }

  public List<StoredAuthority> authorities() {
    return authorities;
  }

  /** Where devices dial the gateways of a cluster. None for a single gateway. */
  public List<String> gateways() {
    return gateways;
  }

  /** In the order of their ids, stopped ones too. */
  public Collection<Workspace> workspaces() {
    return workspaces.values();
  }

  public Optional<Workspace> workspace(String id) {
    return Optional.ofNullable(workspaces.get(id));
  }

  public Optional<Workspace> workspaceWithKey(String stateKey) {
    return Optional.ofNullable(workspacesByKey.get(stateKey));
  }

  long revision() {
    return revision;
  }

  public Optional<Token> tokenWithSecret(String secret) {
    return Optional.ofNullable(tokensBySecretHash.get(Sha256.hex(secret)));
  }

  /** An OAuth client's token, which may have expired. */
  public Optional<AccessToken> accessToken(String secret) {
    return Optional.ofNullable(accessTokens.get(Sha256.hex(secret)));
  }

  public boolean honours(Token token) {
    return tokensById.containsKey(token.id())
        || grantIds.contains(token.id())
        || token.equals(Token.BUILT_IN)
        || token.equals(Token.OWNER);
  }

  public List<Token> tokens() {
    return tokensById.values().stream().sorted(Comparator.comparing(Token::name)).toList();
  }

  public Optional<Device> device(String name) {
    return Optional.ofNullable(devicesByName.get(name));
  }

  /** The device that this key identifies, unless it was revoked. */
  public Optional<Device> deviceWithKey(String keyPin) {
    return Optional.ofNullable(devicesByKey.get(keyPin)).filter(device -> !device.revoked());
  }

  /** The devices that are not revoked, {@code local} first. */
  public List<Device> devices() {
    return unrevoked;
  }
}
