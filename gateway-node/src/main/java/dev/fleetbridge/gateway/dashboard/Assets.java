package dev.fleetbridge.gateway.dashboard;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.http.javadsl.model.HttpResponse;

/** The dashboard's scripts, styles and logo, served from the jar as they were written. */
final class Assets {
  static final String PATH = "/dashboard/assets/";
  private static final Pattern NAME = Pattern.compile("(?:[a-z]+/)?[a-z-]+\\.(js|css|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "js",
          "text/javascript; charset=UTF-8",
          "css",
          "text/css; charset=UTF-8",
          "svg",
          "image/svg+xml");

  private Assets() {}

  static HttpResponse serve(String path) throws IOException {
    Matcher name = NAME.matcher(path.substring(PATH.length()));
    try (InputStream asset =
        name.matches() ? Assets.class.getResourceAsStream("/dashboard/" + name.group()) : null) {
      if (asset == null) {
        throw Dashboard.nothingAt(path);
      }
      return HttpResponse.create()
          .withEntity(
              ContentTypes.parse(requireNonNull(TYPES.get(name.group(1)))), asset.readAllBytes());
    }
  }
}
