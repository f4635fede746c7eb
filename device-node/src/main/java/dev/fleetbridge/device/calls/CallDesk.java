package dev.fleetbridge.device.calls;

import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Progress;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.tools.ToolCall;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditedCall;
import dev.fleetbridge.runtime.link.Link;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Takes calls off whichever link is up and sees each through policy, audit and the ledger to a
 * worker. It trusts nothing that the gateway checked. Replies leave on the link that is up by then.
 */
public final class CallDesk {
  private static final Duration OVERDUE_CHECK = Duration.ofMillis(100);

  /** A gateway stops waiting for the slowest of many devices, so a slow read is remembered too. */
  private static final long SLOW_MICROS = 1_000_000;

  private static final Problem SLOW_STEP =
      new Problem(ErrorCode.BUSY, "The device's disk is slow.", "Try again.");

  private static final Duration GRACE = Duration.ofSeconds(1);
  private static final Duration CANCEL_LIMIT = Duration.ofSeconds(30);
  private static final Problem CUT_OFF =
      new Problem(
          ErrorCode.OUTCOME_UNKNOWN,
          "The device's policy changed while the call ran.",
          "Check whether it took effect before you repeat it.");

  private final String device;

  private final Capabilities capabilities;
  private final CallResults results;
  private final Ledger ledger;
  private final AuditLog audit;
  private final Path pauseMarker;

  /** Jobs whose caller was told STILL_RUNNING. */
  private final Set<String> overdue = ConcurrentHashMap.newKeySet();

  private final AtomicBoolean checkScheduled = new AtomicBoolean();
  private volatile @Nullable Link link;
  private volatile boolean closed;

  public CallDesk(
      String device,
      Capabilities capabilities,
      CallResults results,
      AuditLog audit,
      Path pauseMarker) {
    this.device = device;

    this.capabilities = capabilities;
    this.results = results;
    this.ledger = results.ledger();
    this.audit = audit;
    this.pauseMarker = pauseMarker;
  }

  public void replyOn(Link link) {
    this.link = link;
  }

  /** Takes one frame from the gateway. It does not block. */
  public void receive(Frame frame) {
    switch (frame.getKindCase()) {
      case CALL -> {
        if (frame.getCall().hasCopyStep()) {
          takeCopyStep(frame.getCall());
        } else {
          accept(capabilities.asItRuns(frame.getCall()));
        }
      }
      case CANCEL -> {
        // A cancel can overtake a large call, which settling then bars.
        if (ledger.settle(frame.getCancel().getId()) instanceof Ledger.Running(Job job)) {
          job.cancel();
        }
      }
      case STATUS_QUERY -> tellStatus(frame.getStatusQuery().getId());
      default -> {}
    }
  }

  private void tellStatus(String id) {
    // STILL_RUNNING may have been said while the link was down.
    results
        .settle(id)
        .or(
            () ->
                overdue.contains(id)
                    ? Optional.of(CallResults.stillRunning(id).toReply(id))
                    : Optional.empty())
        .ifPresent(this::send);
  }

  /** The call that opened the copy was audited and is in the ledger, so its steps are neither. */
  private void takeCopyStep(Call call) {
    var _ =
        CompletableFuture.completedFuture(call.getCopyStep())
            .thenCompose(
                step -> {
                  refuseIfClosed();
                  if (!step.hasEnd()) {
                    refuseIfPaused();
                  }
                  return capabilities.copySteps().take(call.getCallerId(), step);
                })
            .thenApply(piece -> Reply.newBuilder().setId(call.getId()).setPiece(piece).build())
            .exceptionally(failure -> Failures.problemOf(failure).toReply(call.getId()))
            .completeOnTimeout(
                SLOW_STEP.toReply(call.getId()), call.getReplyWithinMillis(), TimeUnit.MILLISECONDS)
            .thenAccept(this::send);
  }

  private void accept(Call call) {
    ToolCall arguments = null;
    try {
      ToolSpec tool = capabilities.offered(call.getTool());
      arguments = tool.bind(Json.parse(call.getArguments().toByteArray()));
      refuseIfPaused();
      var job = new Job(call, tool.effect(), profileFor(call), news -> report(call, news));
      if (ledger.admit(job)) {
        run(tool, arguments, job);
      } else {
        tellStatus(call.getId());
      }
    } catch (RuntimeException refused) {
      Reply reply = Failures.problemOf(refused).toReply(call.getId());
      send(trailOf(call, arguments).finished(reply, false));
    }
  }

  private void run(ToolSpec tool, ToolCall arguments, Job job) {
    AuditedCall trail = trailOf(job.call(), arguments);
    boolean changes = tool.effect().changes();
    var _ = job.outcome().thenAccept(outcome -> finish(job, outcome, trail, changes));
    scheduleOverdueCheck();
    try {
      // After admission, so that whoever closes the desk either sees the job or turns it away.
      refuseIfClosed();
      if (changes) {
        job.require(List.of());
        List<String> approved = job.call().getApprovedRisksList();
        var _ =
            trail
                .started(approved.isEmpty() ? null : "approved: " + String.join(", ", approved))
                .thenRun(() -> capabilities.submit(tool, arguments, job))
                .exceptionally(
                    failure -> {
                      job.fail(failure);
                      return null;
                    });
      } else {
        capabilities.submit(tool, arguments, job);
      }
    } catch (RuntimeException failure) {
      job.fail(failure);
    }
  }

  private void finish(Job job, Outcome outcome, AuditedCall trail, boolean changes) {
    Reply reply;
    try {
      reply = trail.finished(outcome.toReply(job.call()), changes);
    } catch (RuntimeException unrenderable) {
      reply = trail.finished(Failures.problemOf(unrenderable).toReply(job.id()), changes);
    }
    // Both this and the overdue check hold the job, so a late result is always remembered.
    synchronized (job) {
      boolean late = overdue.remove(job.id());
      ledger.finish(job, outcome, changes || late || trail.micros() > SLOW_MICROS);
    }
    send(reply);
  }

  /** One timer serves all calls, and an idle device has none. */
  private void scheduleOverdueCheck() {
    if (!checkScheduled.get() && checkScheduled.compareAndSet(false, true)) {
      CompletableFuture.delayedExecutor(
              OVERDUE_CHECK.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
          .execute(this::answerOverdue);
    }
  }

  private void answerOverdue() {
    checkScheduled.set(false);
    long now = System.nanoTime();
    for (Job job : ledger.running()) {
      scheduleOverdueCheck();
      synchronized (job) {
        if (job.isOverdue(now) && !job.outcome().isDone() && overdue.add(job.id())) {
          send(CallResults.stillRunning(job.id()).toReply(job.id()));
        }
      }
    }
  }

  /** Brings every open call to an end, and turns new ones away while the change is made. */
  public void whileClosed(Runnable change) {
    closed = true;
    try {
      awaitOpenCalls(GRACE);
      ledger.running().forEach(Job::cancel);
      awaitOpenCalls(CANCEL_LIMIT);
      List<Job> stuck = ledger.running();
      try {
        change.run();
      } finally {
        stuck.forEach(job -> job.fail(CUT_OFF));
      }
    } finally {
      closed = false;
    }
  }

  private void awaitOpenCalls(Duration limit) {
    CompletableFuture.allOf(
            ledger.running().stream().map(Job::outcome).toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, limit.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  private void refuseIfClosed() {
    if (closed) {
      throw new Refusal(
          ErrorCode.BUSY,
          "The device is adopting a new policy, so nothing ran.",
          "Try again in a moment.");
    }
  }

  /** Why every call would be refused right now, if that is so. */
  public Optional<String> obstacle() {
    if (Files.exists(pauseMarker)) {
      return Optional.of("its owner has paused it");
    }
    return audit.isWritable() ? Optional.empty() : Optional.of("its audit log cannot be written");
  }

  private void refuseIfPaused() {
    if (Files.exists(pauseMarker)) {
      throw new Refusal(
          ErrorCode.DEVICE_PAUSED,
          "The owner of " + device + " has paused it, so nothing ran.",
          "They can run `fleetbridge device resume` there.");
    }
  }

  private Profile profileFor(Call call) {
    return capabilities
        .profile()
        .stricter(Names.find(Profile.class, call.getProfile()).orElse(Profile.STRICT));
  }

  private AuditedCall trailOf(Call call, @Nullable ToolCall arguments) {
    var trail =
        AuditedCall.of(
            audit, call.getId(), call.getCallerName(), device, call.getTool(), arguments);
    return call.getWorkspaceFoldersCount() == 0
        ? trail
        : trail.inWorkspace(call.getWorkspaceFolders(0));
  }

  private void report(Call call, Progress.Builder news) {
    tell(Frame.newBuilder().setProgress(news.setId(call.getId())).build());
  }

  /** Sends a frame that may be lost. */
  public void tell(Frame frame) {
    Link current = link;
    if (current != null) {
      current.send(frame);
    }
  }

  private void send(Reply reply) {
    Link current = link;
    if (current != null
        && !offer(current, reply)
        && !offer(current, results.tooManyReplies(reply.getId()))) {
      // After the reconnect the gateway asks for what it missed.
      current.close("replies were piling up");
    }
  }

  private static boolean offer(Link link, Reply reply) {
    return link.send(Frame.newBuilder().setReply(reply).build());
  }
}
