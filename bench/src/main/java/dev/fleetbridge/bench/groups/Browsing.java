package dev.fleetbridge.bench.groups;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.bench.client.Reply;
import dev.fleetbridge.bench.inputs.Shop;
import dev.fleetbridge.bench.measuring.Contest;
import dev.fleetbridge.bench.measuring.Figure;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Side;
import dev.fleetbridge.bench.measuring.Unit;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.bench.systems.Surfer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Snapshots, clicks and a whole task, beside Playwright MCP on the same Chromium and pages. */
public final class Browsing implements Group {
  public Browsing() {}

  @Override
  public String name() {
    return "browser";
  }

  @Override
  public List<String> rows() {
    return List.of("snapshot", "click", "browser-task");
  }

  @Override
  public void measure(Run run, Lab lab) throws Exception {
    try (var shop = new Shop()) {
      Surfer ours = Surfer.ours(lab);
      Surfer peer = Surfer.playwright(lab);
      run.row(
          "browser-task",
          table ->
              table.add(
                  Row.within(
                      "Reply bytes over a ten-step task",
                      task(ours, shop),
                      task(peer, shop),
                      0.5)));
      run.row(
          "snapshot",
          table -> {
            // Both servers compile their hot paths during their first thousands of calls.
            for (Surfer surfer : List.of(ours, peer)) {
              snapshots(surfer, shop.url("/order"), "Gift wrap").round().run(run.millis(15_000));
            }

            table.add(
                race(
                    run,
                    "Snapshot of a 40-row table",
                    snapshots(ours, shop.url("/orders"), "Order 39"),
                    snapshots(peer, shop.url("/orders"), "Order 39")));
            table.add(
                race(
                    run,
                    "Snapshot of a small form",
                    snapshots(ours, shop.url("/order"), "Gift wrap"),
                    snapshots(peer, shop.url("/order"), "Gift wrap")));
            table.add(
                race(
                    run,
                    "Snapshot of 5,000 links (ours: all read, first page sent)",
                    snapshots(ours, shop.url("/links"), "Item 100"),
                    snapshots(peer, shop.url("/links"), "Item 100")));
          });
      run.row(
          "click",
          table -> {
            table.add(race(run, "Click", clicks(ours, shop), clicks(peer, shop)));
            // By default it waits 500 ms after each action.
            Surfer eager = Surfer.playwright(lab, "--timeout-settle", "0");
            table.add(
                race(
                    run,
                    "Click, the peer not waiting for its effect",
                    clicks(ours, shop),
                    clicks(eager, shop)));
          });
    }
  }

  private static Row race(Run run, String work, Side ours, Side peer) throws Exception {
    Contest.Result result = run.contest(400, 700, 5).times(List.of(ours), List.of(peer));
    return result.faster(work, 2);
  }

  private static Side snapshots(Surfer surfer, String url, String expected) throws Exception {
    surfer.visit(url);
    return Side.repeating(surfer.name(), () -> surfer.snapshot(expected).nanos());
  }

  /** Each click must have raised the page's counter by one. */
  private static Side clicks(Surfer surfer, Shop shop) throws Exception {
    surfer.visit(shop.url("/order"));
    Reply form = surfer.snapshot("Quantity 0");
    var count = new AtomicInteger();
    return Side.repeating(
        surfer.name(),
        () -> {
          long nanos = surfer.act("browser_click", form, "button \"Add one\"").nanos();
          surfer.snapshot("Quantity " + count.incrementAndGet());
          return nanos;
        });
  }

  /**
   * The same ten calls on each side. The snapshots that the peer saves to files are not counted.
   */
  private static Figure task(Surfer surfer, Shop shop) throws Exception {
    var replies =
        new ArrayList<>(List.of(surfer.visit(shop.url("/order")), surfer.snapshot("New order")));
    Reply form = replies.getLast();
    replies.add(surfer.act("browser_type", form, "textbox \"Customer\"", "text", "Grace"));
    replies.add(surfer.act("browser_type", form, "textbox \"Address\"", "text", "Harbour"));
    replies.add(
        surfer.act(
            "browser_select_option", form, "combobox \"Delivery\"", "values", List.of("Courier")));
    replies.add(surfer.act("browser_click", form, "checkbox \"Gift wrap\""));
    replies.add(surfer.act("browser_click", form, "button \"Place order\""));
    replies.add(surfer.snapshot("customer=Grace address=Harbour delivery=Courier gift=on"));
    replies.add(surfer.act("browser_click", replies.getLast(), "link \"Order 37\""));
    replies.add(surfer.snapshot("Details of order 37"));
    return new Figure(
        surfer.name(),
        replies.stream().mapToInt(reply -> reply.text().getBytes(UTF_8).length).sum(),
        Unit.BYTES);
  }
}
