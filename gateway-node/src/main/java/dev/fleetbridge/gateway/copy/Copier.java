package dev.fleetbridge.gateway.copy;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.gateway.calls.Caller;
import dev.fleetbridge.gateway.calls.Dispatch;
import dev.fleetbridge.gateway.calls.OpenCall;
import dev.fleetbridge.gateway.sharding.Delivery;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.tools.fleet.CopyFile;
import dev.fleetbridge.runtime.link.Pieces;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Starts this gateway's copies, and holds each to its caller's grant for as long as it lasts. */
public final class Copier {
  /** Each holds at most a window of pieces. */
  private static final int MAX_OPEN = 64;

  private static final int MAX_OPEN_PER_CALLER = 16;

  private final Directory directory;
  private final Dispatch dispatch;
  private final Places open = new Places();

  public Copier(Directory directory, Dispatch dispatch) {
    this.directory = directory;
    this.dispatch = dispatch;
  }

  /** Starts a call of copy_file whose start is on record. */
  public OpenCall start(Caller caller, Dispatch.Attempt attempt, List<String> approvedRisks) {
    var call = (CopyFile) attempt.action().call();
    Device destination = attempt.action().target();
    Device source = directory.current().device(requireNonNull(call.sourceDevice())).orElseThrow();
    var copy =
        new Copy(attempt.id(), call, terminus(caller, source), terminus(caller, destination));
    String owner = caller.token().id();
    open.add(owner);
    CompletableFuture<Reply> reply =
        copy.start(() -> dispatch.send(attempt, approvedRisks), () -> open.remove(owner));
    return new OpenCall(
        reply,
        () -> {
          copy.cancel();
          dispatch.router().cancel(destination.name(), attempt.id());
        });
  }

  private Terminus terminus(Caller caller, Device device) {
    return call -> {
      // Ending a copy takes nothing and gives nothing, and clears away what is partial.
      if (!call.getCopyStep().hasEnd()) {
        requireAccess(caller, device);
      }
      Duration limit = call.hasCopyStep() ? Pieces.RESUME_LIMIT : dispatch.replyWithin();
      dispatch
          .sign(call, caller.token(), caller.workspace())
          .setReplyWithinMillis((int) limit.toMillis() * 3 / 4);
      var reply = new CompletableFuture<Reply>();
      long deadline = System.nanoTime() + limit.toNanos();
      dispatch
          .router()
          .deliver(device.name(), new Delivery(call.build(), false, deadline, _ -> {}, reply));
      return reply;
    };
  }

  private void requireAccess(Caller caller, Device device) {
    Fleet fleet = directory.current();
    boolean allowed =
        fleet.honours(caller.token())
            && fleet
                .device(device.name())
                .filter(
                    now ->
                        !now.revoked()
                            && now.keyPin().equals(device.keyPin())
                            && caller.reaches(now))
                .isPresent();
    if (!allowed) {
      throw new Refusal(
          ErrorCode.UNAUTHORIZED,
          "The token, or its use of " + device.name() + ", was revoked during the copy.",
          "Ask the owner.");
    }
  }

  /** The callers of the copies under way, once for each. */
  private static final class Places {
    private final List<String> callers = new ArrayList<>();

    synchronized void add(String caller) {
      if (callers.size() >= MAX_OPEN
          || Collections.frequency(callers, caller) >= MAX_OPEN_PER_CALLER) {
        throw new Refusal(
            ErrorCode.BUSY,
            "The gateway has too many copies under way, so nothing was copied.",
            "Wait for one to finish, or copy a whole folder in one call.");
      }
      callers.add(caller);
    }

    synchronized void remove(String caller) {
      callers.remove(caller);
    }
  }
}
