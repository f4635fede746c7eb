package dev.fleetbridge.device.upstream;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.calls.PassedOn;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.upstream.transport.Children;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.ResourceUpdate;
import dev.fleetbridge.protocol.link.Upstream;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.UpstreamCall;
import dev.fleetbridge.protocol.tools.Verbatim;
import dev.fleetbridge.runtime.Pools;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the calls for a device's upstream servers, under its policy. */
public final class UpstreamServers implements PassedOn {
  private static final Logger LOG = LoggerFactory.getLogger(UpstreamServers.class);

  /** How long a starting device waits for servers that are not required. */
  private static final Duration START_WAIT = Duration.ofSeconds(5);

  private final DeviceSettings settings;
  private final Roots roots;
  private final Children children;
  private final ActorRef<Keeper.Adopt> keeper;
  private final Parked parked = new Parked();
  private final Executor announcer = Pools.bounded("upstream-offer", 1, 2);
  private final AtomicBoolean announcing = new AtomicBoolean();
  private final Executor resumer = Pools.bounded("upstream-answers", 2, 1024);
  private volatile Roster roster = Roster.EMPTY;
  private volatile Runnable offerChanged = () -> {};
  private volatile Consumer<ResourceUpdate> updates = _ -> {};

  private UpstreamServers(ActorContext<Void> guardian, DeviceSettings settings, Roots roots) {
    this.settings = settings;
    this.roots = roots;
    children = WritablePrograms.childrenFor(settings, roots);
    keeper = guardian.spawn(Keeper.create(children), "upstreams");
  }

  public static UpstreamServers start(
      ActorContext<Void> guardian, DeviceSettings settings, Roots roots) {
    return new UpstreamServers(guardian, settings, roots);
  }

  @Override
  public void begin(Runnable offerChanged, Consumer<ResourceUpdate> updates) {
    this.offerChanged = offerChanged;
    this.updates = updates;
    reconfigure(settings.policy());
  }

  @Override
  public void awaitServers() {
    Collection<Server> servers = roster.servers().values();
    CompletableFuture.allOf(servers.stream().map(Server::tried).toArray(CompletableFuture[]::new))
        .completeOnTimeout(null, START_WAIT.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    for (Server server : servers) {
      if (server.recipe().policy().required()) {
        server.tried().join();
        server
            .trouble()
            .filter(_ -> server.catalog().isEmpty())
            .ifPresent(
                problem -> {
                  throw new Refusal(
                      problem.code(), problem.message() + " It is required.", problem.remedy());
                });
      }
    }
  }

  @Override
  public Set<String> adopts() {
    return Set.of("mcpServers");
  }

  @Override
  public synchronized void reconfigure(DevicePolicy policy) {
    var old = new HashMap<>(roster.servers());
    var next = new ArrayList<Server>();
    var added = new ArrayList<Server>();
    for (Recipe recipe : recipesOf(policy)) {
      Server server = old.get(recipe.name());
      if (server != null && server.recipe().equals(recipe)) {
        old.remove(recipe.name());
      } else {
        server = new Server(new Connector(recipe, children, roots), policy, this::listsChanged);
        Optional.ofNullable(old.get(recipe.name())).ifPresent(server::succeed);
        added.add(server);
      }
      next.add(server);
    }
    roster = Roster.of(next);
    old.values().forEach(Server::stop);
    added.forEach(server -> keeper.tell(new Keeper.Adopt(server, updates)));
  }

  @Override
  public Optional<ToolSpec> tool(String name) {
    Roster.Tool tool = roster.tools().get(name);
    return tool != null
        ? Optional.of(tool.spec())
        : serverAsked(name)
            .map(server -> UpstreamCall.spec(name, server.recipe().policy().scope(), true));
  }

  @Override
  public List<Upstream> offer() {
    return roster.offer();
  }

  @Override
  public Class<UpstreamCall> tools() {
    return UpstreamCall.class;
  }

  @Override
  public boolean offers(Class<? extends UpstreamCall> tool) {
    return true;
  }

  @Override
  public List<Risk> risksOf(UpstreamCall call) {
    Roster.Tool tool = roster.tools().get(call.name());
    return tool == null ? List.of() : tool.entry().standing().risksOf(call.name());
  }

  @Override
  public void submit(UpstreamCall call, Job job) {
    if (!job.dialogue().getState().isEmpty()) {
      resume(call, job);
      return;
    }
    Roster.Tool tool = roster.tools().get(call.name());
    if (tool != null) {
      job.require(tool.entry().standing().risksOf(call.name()));
      new Flight(Request.ofTool(call, tool.entry()), tool.server(), parked).run(job);
      return;
    }
    Server server =
        serverAsked(call.name()).orElseThrow(() -> new Refusal(ServerActor.stopped(call.name())));
    new Flight(
            Request.of(call, methodIn(call.name()), server.catalog().orElseThrow()), server, parked)
        .run(job);
  }

  @Override
  public Optional<UpstreamCall> waiting(String state, String caller) {
    return parked.find(state, caller).map(Flight::call);
  }

  @Override
  public void refuseState(Job job) {
    job.answer(
        Verbatim.error(
            Json.object()
                .put("code", RpcError.INVALID_PARAMS)
                .put(
                    "message",
                    "The requestState is not that of this call, or was used, or has expired. Make the call again without it.")));
  }

  @Override
  public List<String> describe() {
    Roster now = roster;
    return Stream.concat(
            now.servers().values().stream()
                .flatMap(
                    server ->
                        Stream.concat(
                            server.describe().stream(),
                            WritablePrograms.warningsAbout(server.recipe(), roots).stream())),
            now.notes().stream())
        .toList();
  }

  /** The first round was approved, and its ticket stands for that. */
  private void resume(UpstreamCall call, Job job) {
    parked
        .take(job.dialogue().getState(), job.caller(), call)
        .ifPresentOrElse(flight -> resumer.execute(() -> flight.run(job)), () -> refuseState(job));
  }

  private Optional<Server> serverAsked(String name) {
    int end = name.indexOf(UpstreamCall.SEPARATOR);
    return end > 0 && Request.METHODS.contains(methodIn(name))
        ? Optional.ofNullable(roster.servers().get(name.substring(0, end)))
            .filter(server -> server.catalog().isPresent())
        : Optional.empty();
  }

  private static String methodIn(String name) {
    return name.substring(name.indexOf(UpstreamCall.SEPARATOR) + 1);
  }

  private List<Recipe> recipesOf(DevicePolicy policy) {
    try {
      return Recipe.allOf(policy, settings.home());
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  /** Telling a gateway in this process may block, so no actor does it. */
  private void listsChanged() {
    synchronized (this) {
      roster = Roster.of(roster.servers().values());
    }
    if (announcing.compareAndSet(false, true)) {
      announcer.execute(
          () -> {
            announcing.set(false);
            try {
              offerChanged.run();
            } catch (Refusal storeDown) {
              LOG.warn(
                  "The gateway has not heard of a change to the tools. {}",
                  storeDown.problem().message());
            }
          });
    }
  }
}
