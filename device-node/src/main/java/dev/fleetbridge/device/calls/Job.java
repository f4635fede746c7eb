package dev.fleetbridge.device.calls;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.UnsafeByteOperations;
import dev.fleetbridge.device.confinement.Bounds;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.Verdict;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Owner;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Dialogue;
import dev.fleetbridge.protocol.link.Progress;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.runtime.Failures;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One admitted call, as its worker sees it. It is answered once; later answers are ignored. */
public final class Job {
  /** Lets a worker that aims at its deadline get its answer in before STILL_RUNNING does. */
  private static final Duration ANSWER_MARGIN = Duration.ofMillis(300);

  private final Call call;
  private final Effect effect;
  private final Profile profile;
  private final Bounds bounds;
  private final long deadlineNanos;
  private final Consumer<Progress.Builder> progress;
  private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
  private final CompletableFuture<Void> cancellation = new CompletableFuture<>();
  private volatile @Nullable Job follower;

  Job(Call call, Effect effect, Profile profile, Consumer<Progress.Builder> progress) {
    this.call = call;
    this.effect = effect;
    this.profile = profile;
    bounds = Bounds.of(call.getWorkspaceFoldersList());
    this.progress = progress;
    deadlineNanos = System.nanoTime() + Duration.ofMillis(call.getReplyWithinMillis()).toNanos();
  }

  public String id() {
    return call.getId();
  }

  /** The token behind the call, and its workspace. Searches, sessions and changes belong to it. */
  public String caller() {
    return call.getCallerId();
  }

  /** Whether what belongs to that caller is this call's to see and to end. */
  public boolean owns(String caller) {
    return caller.equals(caller()) || caller().equals(Owner.CALLER);
  }

  /** Whether the caller gets the result as JSON, where detail costs a model nothing. */
  public boolean isStructured() {
    return call.getStructured();
  }

  /** The stricter of the device's and the gateway's profile. */
  public Profile profile() {
    return profile;
  }

  /**
   * How long the caller still waits. Work that takes longer goes on, and the caller is told to
   * fetch its result with get_call_result.
   */
  public Duration timeLeft() {
    Duration left = Duration.ofNanos(deadlineNanos - System.nanoTime()).minus(ANSWER_MARGIN);
    return left.isNegative() ? Duration.ZERO : left;
  }

  /** Whether the owner approved this kind of risk for exactly this call. */
  public boolean isApproved(Risk.Kind kind) {
    return call.getApprovedRisksList().contains(Names.of(kind));
  }

  /** Call before changing anything. Unless the profile allows the risks, it ends the job. */
  public void require(List<Risk> risks) {
    require(risks, () -> "");
  }

  /** The same, with a diff that is made only if the owner is asked. The caller never sees it. */
  public void require(List<Risk> risks, Supplier<String> diff) {
    Set<Risk.Kind> approved =
        Stream.of(Risk.Kind.values()).filter(this::isApproved).collect(Collectors.toSet());
    switch (profile.decide(effect, risks, approved)) {
      case Verdict.Allowed _ -> {}
      case Verdict.Blocked(Problem problem) -> throw new Refusal(problem);
      case Verdict.NeedsApproval asked -> {
        var problem =
            new Problem(
                ErrorCode.APPROVAL_REQUIRED,
                asked.reasons(),
                "Nothing ran. Only the owner can approve it, through a gateway.");
        outcome.complete(new Outcome.Failed(problem, Risk.kinds(risks), diff.get()));
        throw new Refusal(problem);
      }
    }
  }

  /** Tells a caller that asked for progress. A few a second is plenty. */
  public void progress(String message) {
    report(Progress.newBuilder().setMessage(message));
  }

  /** Passes on an upstream server's progress or log notification. */
  public void pass(JsonNode notification) {
    report(
        Progress.newBuilder()
            .setNotification(UnsafeByteOperations.unsafeWrap(Json.bytes(notification))));
  }

  /** What is known of the MCP client that waits. Any other caller has the defaults. */
  public Dialogue dialogue() {
    return call.getDialogue();
  }

  private void report(Progress.Builder news) {
    if (!outcome.isDone()) {
      progress.accept(news);
      Job waiting = follower;
      if (waiting != null) {
        waiting.report(news);
      }
    }
  }

  public boolean isCancelled() {
    return cancellation.isDone();
  }

  /** Runs a non-blocking action if the caller gives up. The job must still be answered. */
  public void onCancel(Runnable action) {
    var _ = cancellation.thenRun(action);
  }

  public void answer(ToolResult result) {
    outcome.complete(new Outcome.Done(result));
  }

  public void fail(Problem problem) {
    outcome.complete(new Outcome.Failed(problem, List.of()));
  }

  public void fail(Throwable failure) {
    fail(Failures.problemOf(failure));
  }

  /** Runs blocking work on the pool, and answers with its result or its failure. */
  public void answerOn(Executor pool, Callable<? extends ToolResult> work) {
    try {
      pool.execute(() -> answerWith(work));
    } catch (RejectedExecutionException full) {
      fail(full);
    }
  }

  /** Runs the work on this thread, unless the caller has given up already. */
  public void answerWith(Callable<? extends ToolResult> work) {
    if (isCancelled()) {
      fail(
          new Problem(
              ErrorCode.CANCELLED,
              "The call was cancelled before it ran.",
              "Call again if it is still wanted."));
      return;
    }
    try {
      answer(within(work::call));
    } catch (Throwable failure) {
      fail(failure);
    }
  }

  /** Runs work that resolves the caller's paths, which {@link #answerWith} does by itself. */
  public <T, X extends Throwable> T within(ScopedValue.CallableOp<T, X> work) throws X {
    return bounds.apply(work);
  }

  /** The same, for work without a result. */
  public void runWithin(Runnable work) {
    var _ =
        within(
            () -> {
              work.run();
              return this;
            });
  }

  /** One step of this job, with an answer of its own. It is cancelled when this one is. */
  public Job step() {
    var step = new Job(call, effect, profile, this::report);
    onCancel(step::cancel);
    return step;
  }

  /** Waits for the answer of a {@link #step}, and throws its failure. */
  public ToolResult await() {
    return switch (outcome.join()) {
      case Outcome.Done(ToolResult result) -> result;
      case Outcome.Failed failed -> throw new Refusal(failed.problem());
    };
  }

  /** Passes its progress on to the latest call that waits for it. */
  void followedBy(Job waiting) {
    follower = waiting;
  }

  void cancel() {
    cancellation.complete(null);
  }

  CompletableFuture<Outcome> outcome() {
    return outcome;
  }

  boolean isOverdue(long nowNanos) {
    return nowNanos - deadlineNanos >= 0;
  }

  Call call() {
    return call;
  }
}
