package dev.fleetbridge.gateway.signin;

import dev.fleetbridge.protocol.Visible;
import java.util.List;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;

/** The frame and the headers of everything that is meant for the owner's eyes alone. */
public final class OwnerPages {
  /** Tells a browser that an assistant drives to keep out, as the meta tag of each page does. */
  public static final String MARK = "Fleetbridge-Owner-Page";

  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

  private OwnerPages() {}

  /**
   * One card under a heading. Each of its forms is posted with the session's key.
   *
   * @param html in which all text from elsewhere has been through {@link #escape}
   */
  public static HttpResponse page(String title, String html) {
    return secure(card(title, html));
  }

  /**
   * A page whose form is answered by a redirect to another site. Browsers hold that redirect to
   * {@code form-action}, whose grammar cannot name every such address, so it is left out.
   */
  public static HttpResponse pageThatLeaves(String title, String html) {
    return secure(card(title, html), POLICY);
  }

  /** A page that a module under /dashboard/assets fills in. */
  public static HttpResponse application(String title, String module) {
    return secure(
        document(
            title,
            "<link rel=\"stylesheet\" href=\"/dashboard/assets/console.css\">" + script(module),
            "<noscript>The dashboard needs JavaScript.</noscript>"));
  }

  /** Adds the security headers and the mark, unless the response has them. */
  public static HttpResponse secure(HttpResponse response) {
    return secure(response, POLICY + "; form-action 'self'");
  }

  /** Text as HTML, for an element or a quoted attribute, with hidden characters spelled out. */
  public static String escape(String text) {
    return Visible.escape(text)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }

  private static HttpResponse card(String title, String html) {
    return document(
        title,
        script("forms.js"),
        """
      <main class="sheet">
      <p class="brand"><img src="/dashboard/assets/logo.svg" alt="">Fleetbridge</p>
      <div class="card"><h1>%s</h1>%s</div>
      </main>
      """
            .formatted(escape(title), html));
  }

  private static String script(String module) {
    return "<script type=\"module\" src=\"/dashboard/assets/" + module + "\"></script>";
  }

  private static HttpResponse document(String title, String head, String body) {
    return HttpResponse.create()
        .withEntity(
            ContentTypes.TEXT_HTML_UTF8,
            """
      <!doctype html>
      <html lang="en">
      <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta name="fleetbridge-owner-page" content="1">
      <title>%s · Fleetbridge</title>
      <link rel="icon" href="/dashboard/assets/logo.svg">
      <link rel="stylesheet" href="/dashboard/assets/base.css">
      %s
      </head>
      <body>%s</body>
      </html>
      """
                .formatted(escape(title), head, body));
  }

  private static HttpResponse secure(HttpResponse response, String policy) {
    return response.getHeader(MARK).isPresent()
        ? response
        : response.addHeaders(
            List.of(
                RawHeader.create(MARK, "1"),
                RawHeader.create("Content-Security-Policy", policy),
                RawHeader.create("X-Content-Type-Options", "nosniff"),
                RawHeader.create("Cross-Origin-Resource-Policy", "same-origin"),
                RawHeader.create("Referrer-Policy", "same-origin"),
                RawHeader.create("Cache-Control", "no-store")));
  }
}
