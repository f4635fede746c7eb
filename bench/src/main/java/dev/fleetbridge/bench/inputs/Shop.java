package dev.fleetbridge.bench.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A small web shop on loopback: an order form, a list of orders, a page of 5,000 links, and one of
 * controls above as many links as its query starts with.
 */
public final class Shop implements AutoCloseable {
  private static final int ORDERS = 40;
  private static final int LINKS = 5000;

  private final HttpServer server;

  public Shop() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    serve(
        "/order",
        _ ->
            """
        <h1>New order</h1><form action=/orders>
        <p><label>Customer <input name=customer></label>
        <p><label>Address <input name=address></label>
        <p><label>Delivery <select name=delivery><option>Post<option>Courier</select></label>
        <p><label><input type=checkbox name=gift> Gift wrap</label>
        <p><button type=button onclick="total.textContent = 'Quantity ' + ++total.dataset.n">Add one</button>
        <p id=total data-n=0>Quantity 0
        <p><button>Place order</button></form>""");
    serve(
        "/orders",
        query ->
            "<h1>Orders</h1><p>Placed: "
                + query.replaceAll("[^\\w=]", " ")
                + "<table><tr><th>Order<th>Customer<th>State<th>Total"
                + repeat(
                    ORDERS,
                    "<tr><td><a href=/detail?%1$d>Order %1$d</a><td>Customer %1$d<td>Shipped<td>%1$d.50")
                + "</table>");
    serve(
        "/detail",
        query ->
            "<h1>Details of order "
                + query.replaceAll("\\D", "")
                + "</h1><ul>"
                + repeat(8, "<li>Article %1$d, packed and <b>sent</b>")
                + "</ul>");
    serve("/links", _ -> repeat(LINKS, "<p><a href=/detail?%1$d>Item %1$d</a>"));
    serve(
        "/controls",
        query ->
            """
            <script>const say = what => said.textContent = what</script><p id=said>Nothing yet
            <p><button id=press onclick="say('was clicked')" ondblclick="setTimeout(say, 0, 'was double-clicked')">Press</button>
            <p><button id=hover onmouseover="say('was hovered')">Hover</button>
            <p><button id=ask onclick="say('was answered ' + confirm('Sure?'))">Ask</button>
            <p><input id=field aria-label=Field oninput="say('was typed: ' + value)">
            <p><select id=choice aria-label=Choice onchange="say('was chosen: ' + value)"><option>Post<option>Courier</select>
            <p><input id=file aria-label=File type=file onchange="say('was given ' + files[0].size)">
            <p><a id=save href="/detail?1" download=order.txt>Save</a>"""
                + repeat(
                    Integer.parseInt(query.replaceAll("\\D.*", "")),
                    "<p><a href=/detail?%1$d>Item %1$d</a>"));
    server.start();
  }

  public String url(String path) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + path;
  }

  private static String repeat(int count, String format) {
    return IntStream.range(0, count)
        .mapToObj(n -> String.format(Locale.ROOT, format, n))
        .collect(joining());
  }

  private void serve(String path, UnaryOperator<String> contentForQuery) {
    server.createContext(
        path,
        exchange -> {
          try (exchange) {
            byte[] page =
                ("<!doctype html><title>Shop</title><nav><ul>"
                        + repeat(10, "<li><a href=/detail?%1$d>Section %1$d</a>")
                        + "</ul></nav><main>"
                        + contentForQuery.apply(
                            String.valueOf(exchange.getRequestURI().getRawQuery()))
                        + "</main><footer><p>Open on weekdays.</footer>")
                    .getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/html; charset=utf-8");
            boolean hasBody = !exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(200, hasBody ? page.length : -1);
            if (hasBody) {
              exchange.getResponseBody().write(page);
            }
          }
        });
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
