package dev.fleetbridge.runtime.link;

import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;

/** The start of an HTTP message, on a socket that is no HTTP library's to own. */
public final class HttpHead {
  private HttpHead() {}

  /** A byte at a time, so that none of what follows it is consumed. */
  public static String read(InputStream in, int maxBytes) throws IOException {
    var head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", Math.max(0, head.length() - 4)) < 0) {
      int next = in.read();
      if (next < 0 || head.length() >= maxBytes) {
        throw new ProtocolException("the other side does not speak HTTP");
      }
      head.append((char) next);
    }
    return head.toString();
  }
}
