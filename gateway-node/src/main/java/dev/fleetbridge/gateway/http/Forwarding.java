package dev.fleetbridge.gateway.http;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.HttpRequest;

/** Finds the client behind the owner's proxies. */
record Forwarding(List<String> trustedProxies) {
  /** Each proxy appends whom it heard from, so what stands before a stranger is that one's word. */
  String clientOf(HttpRequest request, String peer) {
    if (!trustedProxies.contains(peer)) {
      return peer;
    }
    var hops = new ArrayList<String>();
    for (HttpHeader header : request.getHeaders()) {
      if (header.is("x-forwarded-for")) {
        hops.addAll(List.of(header.value().split(",", -1)));
      }
    }
    String client = peer;
    try {
      while (trustedProxies.contains(client) && !hops.isEmpty()) {
        client = InetAddress.ofLiteral(hops.removeLast().strip()).getHostAddress();
      }
    } catch (IllegalArgumentException noAddress) {
      // The last proxy that made sense stands for the client.
    }
    return client;
  }
}
