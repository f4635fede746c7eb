package dev.fleetbridge.device.search;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.calls.Capability;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.search.index.Indexer;
import dev.fleetbridge.device.search.scanning.Planner;
import dev.fleetbridge.device.search.scanning.Task;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.tools.search.GetMoreSearchResults;
import dev.fleetbridge.protocol.tools.search.ListSearches;
import dev.fleetbridge.protocol.tools.search.SearchStatus;
import dev.fleetbridge.protocol.tools.search.SearchTool;
import dev.fleetbridge.protocol.tools.search.StopSearch;
import dev.fleetbridge.runtime.Pools;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;

/** The search toolset: an actor that keeps the searches and supervises a worker for each. */
public final class SearchWorkers implements Capability<SearchTool> {
  /** A thread that is stuck in the kernel, as on a dead mount, cannot be ended. This caps them. */
  private static final int MAX_THREADS = Searches.MAX_RUNNING * SearchWorker.LANES + 32;

  private static final Duration THREAD_IDLE_LIMIT = Duration.ofSeconds(30);
  private static final Duration FORGET_AFTER = Duration.ofMinutes(30);

  private final ActorRef<Command> actor;
  private final Planner planner;

  private sealed interface Command {}

  private record Submitted(SearchTool call, Job job) implements Command {}

  private record LongUnused() implements Command {}

  public static SearchWorkers start(
      ActorContext<Void> guardian, DeviceSettings settings, Roots roots, Inventory inventory) {
    var indexer = new Indexer(roots, inventory, settings.policy().search().indexMegabytes());
    var planner = new Planner(roots, inventory, indexer);
    Behavior<Command> desk =
        Behaviors.setup(
            context ->
                Behaviors.withTimers(
                    timers -> new Desk(context, timers, settings, planner).open()));
    indexer.request();
    return new SearchWorkers(
        guardian.spawn(Behaviors.supervise(desk).onFailure(SupervisorStrategy.resume()), "search"),
        planner);
  }

  private SearchWorkers(ActorRef<Command> actor, Planner planner) {
    this.actor = actor;
    this.planner = planner;
  }

  @Override
  public Class<SearchTool> tools() {
    return SearchTool.class;
  }

  @Override
  public boolean offers(Class<? extends SearchTool> tool) {
    return true;
  }

  @Override
  public void submit(SearchTool call, Job job) {
    actor.tell(new Submitted(call, job));
  }

  /** Searching risks nothing, but its path may be refused. */
  @Override
  public List<Risk> risksOf(SearchTool call) {
    if (call instanceof SearchTool.Start start) {
      planner.roots().existing(planner.roots().locate(start.path()));
    }
    return List.of();
  }

  @Override
  public List<String> describe() {
    return List.of(
        "File inventory: " + planner.inventory().describe() + ".",
        "Search index: " + planner.indexer().describe() + ".");
  }

  private static final class Desk {
    private final ActorContext<Command> context;
    private final TimerScheduler<Command> timers;
    private final DeviceSettings settings;
    private final Planner planner;
    private final Searches searches = new Searches();
    private final ExecutorService threads =
        new ThreadPoolExecutor(
            0,
            MAX_THREADS,
            THREAD_IDLE_LIMIT.toSeconds(),
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Pools.daemons("search"));

    Desk(
        ActorContext<Command> context,
        TimerScheduler<Command> timers,
        DeviceSettings settings,
        Planner planner) {
      this.context = context;
      this.timers = timers;
      this.settings = settings;
      this.planner = planner;
    }

    Behavior<Command> open() {
      return Behaviors.receive(Command.class)
          .onAnyMessage(this::handle)
          .onSignal(
              PostStop.class,
              _ -> {
                threads.shutdownNow();
                planner.indexer().close();
                return Behaviors.same();
              })
          .build();
    }

    private Behavior<Command> handle(Command command) {
      switch (command) {
        case LongUnused() -> searches.forgetEnded();
        case Submitted(SearchTool call, Job job) -> {
          try {
            serve(call, job);
          } catch (RuntimeException failure) {
            job.fail(failure);
          }
          if (!(call instanceof ListSearches)) { // Health checks list all the time.
            timers.startSingleTimer(new LongUnused(), FORGET_AFTER);
          }
        }
      }
      return Behaviors.same();
    }

    private void serve(SearchTool call, Job job) {
      switch (call) {
        case SearchTool.Start start -> begin(start, job);
        case GetMoreSearchResults(String id, int offset, int length) ->
            job.answer(searches.find(id, job).page(offset, length));
        case StopSearch(String id) -> {
          Search search = searches.find(id, job);
          search.end(SearchStatus.CANCELLED);
          job.answer(search.summary());
        }
        case ListSearches() ->
            job.answer(
                new ListSearches.Result(searches.of(job).stream().map(Search::summary).toList()));
      }
    }

    private void begin(SearchTool.Start call, Job job) {
      var search = new Search(Handles.create(settings.name()), call, job);
      searches.admit(search);
      job.onCancel(() -> search.end(SearchStatus.CANCELLED));
      planner.indexer().giveWayUntil(search.ended());
      Task first = planner.begin(call, search::resolved);
      var agenda = new Agenda(search, lane -> job.within(() -> first.run(lane)));
      Duration stall = Duration.ofMillis(settings.policy().search().stallMs());
      context.spawnAnonymous(SearchWorker.create(search, agenda, threads, stall));
    }
  }
}
