package dev.fleetbridge.gateway.oauth.documents;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Addresses are only classified here. Nothing is sent to any. */
class PublicAddressesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.0.0.0",
        "10.255.255.255",
        "100.64.0.0",
        "100.127.255.255",
        "127.9.9.9",
        "169.254.0.1",
        "172.16.0.0",
        "172.31.255.255",
        "192.168.0.1",
        "198.19.255.255",
        "224.0.0.1",
        "255.255.255.255",
        "::",
        "::1",
        "::ffff:10.0.0.1",
        "::10.0.0.1",
        "64:ff9b::a00:1",
        "2001::1",
        "2002:a00:1::",
        "fd00::1",
        "fe80::1",
        "ff02::1"
      })
  void private_special_and_wrapped_addresses_are_not_public(String literal) {
    assertThat(PublicAddresses.isPublic(InetAddress.ofLiteral(literal))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "9.255.255.255",
        "11.0.0.0",
        "100.63.255.255",
        "100.128.0.0",
        "172.15.255.255",
        "172.32.0.0",
        "223.255.255.255",
        "2001:200::",
        "2a00::1"
      })
  void their_neighbours_are(String literal) {
    assertThat(PublicAddresses.isPublic(InetAddress.ofLiteral(literal))).isTrue();
  }

  @Test
  void nothing_that_the_jdk_knows_as_local_is_public() throws UnknownHostException {
    for (int prefix = 0; prefix <= 0xffff; prefix++) {
      for (int length : List.of(4, 16)) {
        var address =
            InetAddress.getByAddress(ByteBuffer.allocate(length).putShort((short) prefix).array());
        if (address.isSiteLocalAddress()
            || address.isLinkLocalAddress()
            || address.isLoopbackAddress()
            || address.isMulticastAddress()) {
          assertThat(PublicAddresses.isPublic(address)).as("%s", address).isFalse();
        }
      }
    }
  }
}
