package dev.fleetbridge.gateway.oauth.documents;

import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.Stream;

/** Tells the Internet from this machine, its networks and its cloud's own services. */
final class PublicAddresses {
  private static final Block GLOBAL_IPV6 = Block.of("2000::/3");

  private static final List<Block> SPECIAL =
      Stream.of(
              "0.0.0.0/8",
              "10.0.0.0/8",
              "100.64.0.0/10",
              "127.0.0.0/8",
              // Azure's host agent, at an address that looks public.
              "168.63.129.16/32",
              "169.254.0.0/16",
              "172.16.0.0/12",
              "192.0.0.0/24",
              "192.0.2.0/24",
              "192.88.99.0/24",
              "192.168.0.0/16",
              "198.18.0.0/15",
              "198.51.100.0/24",
              "203.0.113.0/24",
              "224.0.0.0/3",
              // Teredo is in the first and 6to4 is the third. Both can wrap any IPv4 address.
              "2001::/23",
              "2001:db8::/32",
              "2002::/16",
              "3fff::/20")
          .map(Block::of)
          .toList();

  private PublicAddresses() {}

  static boolean isPublic(InetAddress address) {
    return (address instanceof Inet4Address || GLOBAL_IPV6.holds(address))
        && SPECIAL.stream().noneMatch(block -> block.holds(address));
  }

  private record Block(InetAddress first, int bits) {
    static Block of(String notation) {
      String[] parts = notation.split("/", 2);
      return new Block(InetAddress.ofLiteral(parts[0]), Integer.parseInt(parts[1]));
    }

    boolean holds(InetAddress address) {
      return address.getClass() == first.getClass() && prefixOf(address).equals(prefixOf(first));
    }

    private BigInteger prefixOf(InetAddress address) {
      byte[] bytes = address.getAddress();
      return new BigInteger(1, bytes).shiftRight(bytes.length * Byte.SIZE - bits);
    }
  }
}
