package dev.fleetbridge.device.calls;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.fleet.GetCallResult;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Serves get_call_result, and answers the gateway's questions, from the ledger. */
public final class CallResults implements Capability<GetCallResult> {
  private final Ledger ledger = new Ledger(System::nanoTime);

  Ledger ledger() {
    return ledger;
  }

  @Override
  public Class<GetCallResult> tools() {
    return GetCallResult.class;
  }

  @Override
  public boolean offers(Class<? extends GetCallResult> tool) {
    return true;
  }

  @Override
  public void submit(GetCallResult call, Job job) {
    String id = call.callId();
    switch (ledger.find(id)) {
      case Ledger.Running(Job earlier) when earlier.caller().equals(job.caller()) -> {
        earlier.followedBy(job);
        if (call.cancel()) {
          earlier.cancel();
        }
        long waitMillis = Math.min(call.waitSeconds() * 1000L, job.timeLeft().toMillis());
        var _ =
            earlier
                .outcome()
                .copy()
                .completeOnTimeout(
                    new Outcome.Failed(stillRunning(id), List.of()),
                    waitMillis,
                    TimeUnit.MILLISECONDS)
                .thenAccept(outcome -> repeat(outcome, job));
      }
      case Ledger.Finished finished when finished.caller().equals(job.caller()) ->
          repeat(finished.outcome(), job);
      case Ledger.Barred _ -> job.fail(notRun(id));
      case Ledger.Running _, Ledger.Finished _, Ledger.Expired _, Ledger.Unknown _ ->
          job.fail(unknown(id));
    }
  }

  /** The answer to a status query, or none while the call runs and will answer for itself. */
  Optional<Reply> settle(String id) {
    return switch (ledger.settle(id)) {
      case Ledger.Running _ -> Optional.empty();
      case Ledger.Finished finished ->
          Optional.of(
              finished
                  .outcome()
                  .toReply(
                      Call.newBuilder().setId(id).setStructured(finished.structured()).build()));
      case Ledger.Barred _ -> Optional.of(notRun(id).toReply(id));
      case Ledger.Expired _, Ledger.Unknown _ -> Optional.of(unknown(id).toReply(id));
    };
  }

  /** Stands in for a large reply that the link has no room for. */
  Reply tooManyReplies(String id) {
    return (ledger.find(id) instanceof Ledger.Finished
            ? new Problem(
                ErrorCode.STILL_RUNNING,
                "The call has finished, but too many large replies are waiting to leave the device.",
                "Do not repeat it. Call get_call_result with call_id " + id + ".")
            : new Problem(
                ErrorCode.BUSY,
                "Too many large replies are waiting to leave the device.",
                "Ask for fewer large files at a time."))
        .toReply(id);
  }

  private static void repeat(Outcome outcome, Job job) {
    switch (outcome) {
      case Outcome.Done(ToolResult result) -> job.answer(result);
      case Outcome.Failed failed -> job.fail(failed.problem());
    }
  }

  static Problem stillRunning(String id) {
    return new Problem(
        ErrorCode.STILL_RUNNING,
        "The call has not finished, and it goes on.",
        "Do not repeat it. Call get_call_result with call_id " + id + ".");
  }

  private static Problem notRun(String id) {
    return new Problem(
        ErrorCode.NOT_RUN,
        "Call " + id + " never reached the device, and now it never will.",
        "It is safe to make the call again.");
  }

  private static Problem unknown(String id) {
    return new Problem(
        ErrorCode.OUTCOME_UNKNOWN,
        "The device holds no result of yours for call %s. It keeps the last %d, and none across a restart."
            .formatted(Names.quote(id), Ledger.MAX_RESULTS),
        "The call may have run. Check whether it took effect before you repeat it.");
  }
}
