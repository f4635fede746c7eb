package dev.fleetbridge.gateway.http;

import java.io.IOException;
import org.apache.pekko.http.javadsl.model.HttpResponse;

/** A feature's paths on the MCP port. Each request has a virtual thread, so it may block. */
public interface Site {
  /** A {@code Refusal} that escapes is sent as {@link WebResponses#of}. */
  HttpResponse serve(WebRequest request) throws IOException;
}
