package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.client.Endpoint;
import dev.fleetbridge.bench.client.StdioClient;
import dev.fleetbridge.bench.inputs.Texts;
import dev.fleetbridge.bench.measuring.Contest;
import dev.fleetbridge.bench.measuring.Figure;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Side;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.bench.systems.Peer;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * server-everything's echo tool: through Fleetbridge, through the bridges, and with nothing
 * between.
 */
public final class Upstreams implements Group {
  private static final int CLIENTS = 32;
  private static final double TIMES_THE_BRIDGE = 2;
  private static final double SHARE_OF_DIRECT = 0.8;

  public Upstreams() {}

  @Override
  public String name() {
    return "upstream";
  }

  @Override
  public List<String> rows() {
    return List.of("upstream-rate", "upstream-latency");
  }

  @Override
  public void measure(Run run, Lab lab) throws Exception {
    List<?> server = Peer.everythingCommand(lab);
    var fleet = new Fleet(lab);
    fleet.run(
        Stream.concat(
                Stream.of(
                    "upstream",
                    "add",
                    "up",
                    "--required",
                    "--read-only",
                    "echo",
                    "--env",
                    "NODE_ENV=production",
                    "--"),
                server.stream())
            .toList());
    fleet.up(Map.of());
    Endpoint gateway = fleet.connect("bench");
    List<Peer> peers = Peer.everything(lab);
    var direct =
        new StdioClient(lab.start(lab.command(Map.of("NODE_ENV", "production"), server)).process());
    Supplier<Call> ours = echoes("up__echo");
    Supplier<Call> theirs = echoes("echo");

    run.row(
        "upstream-rate",
        table -> {
          var alone =
              new Side(
                  "the server itself, on stdio", time -> direct.keepOpen(CLIENTS, theirs, time));
          Contest.Result result =
              run.contest(3500, 1000, 5)
                  .rates(
                      List.of(gateway.side("local", CLIENTS, ours), alone),
                      Peer.sides(Peer.canKeepUp(peers, theirs), CLIENTS, theirs));
          Figure mine = result.ours().getFirst();
          Figure itself = result.ours().getLast();
          String work = "Upstream echo tool, local, 32 clients";
          boolean serverIsTheLimit =
              SHARE_OF_DIRECT * itself.value() < TIMES_THE_BRIDGE * result.peer().value();
          table.add(
              serverIsTheLimit
                  ? Row.faster(work, mine, itself, SHARE_OF_DIRECT)
                  : Row.faster(work, mine, result.peer(), TIMES_THE_BRIDGE));
          table.add(
              Row.note("The same, for scale", mine.shown())
                  .beside(serverIsTheLimit ? result.peer() : itself));
        });
    run.row(
        "upstream-latency",
        table -> {
          Contest.Result result =
              run.contest(run.wants("upstream-rate") ? 600 : 3500, 500, 5)
                  .times(List.of(gateway.side("local", 1, ours)), Peer.sides(peers, 1, theirs));
          table.add(result.note("Upstream echo tool, local, 1 client"));
        });
  }

  private static Supplier<Call> echoes(String tool) {
    return Texts.numbered(
        n -> new Call(tool, Check.contains("Echo: word " + n), "message", "word " + n));
  }
}
