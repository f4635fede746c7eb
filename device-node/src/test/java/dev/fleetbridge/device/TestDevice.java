package dev.fleetbridge.device;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Cancel;
import dev.fleetbridge.protocol.link.CopyStep;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.PrivateFiles;
import dev.fleetbridge.runtime.link.Link;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A real device, driven through the frames that a gateway would send. */
public final class TestDevice implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final DeviceNode node;
  private final Map<String, Pending> pending = new ConcurrentHashMap<>();

  /** Starts a device named "test" with this device.yaml. Starting again on a home is a restart. */
  public static TestDevice start(Path home, String deviceYaml, DeviceNode.Wiring wiring) {
    var state = new Home(home);
    try {
      PrivateFiles.write(state.deviceConfig(), deviceYaml.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    var policy = ConfigFiles.load(state.deviceConfig(), DevicePolicy.class);
    return new TestDevice(
        DeviceNode.start(new DeviceSettings("test", policy, state, List.of()), wiring));
  }

  public TestDevice(DeviceNode node) {
    this.node = node;
    node.replyOn(
        new Link() {
          @Override
          public boolean send(Frame frame) {
            if (frame.hasReply()) {
              pending.get(frame.getReply().getId()).reply.complete(frame.getReply());
            } else if (frame.hasProgress()) {
              pending
                  .get(frame.getProgress().getId())
                  .progress
                  .add(frame.getProgress().getMessage());
            }
            return true;
          }

          @Override
          public void close(String reason) {}
        });
  }

  public DeviceNode node() {
    return node;
  }

  /** Prepares a call from alternating argument names and values. */
  public Pending call(String tool, Object... namesAndValues) {
    ObjectNode arguments = Json.object();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      arguments.set((String) namesAndValues[i], Json.tree(namesAndValues[i + 1]));
    }
    return new Pending(tool, arguments);
  }

  /** Prepares one step of the copy that the call with this id opened. */
  public Pending step(String copyId, CopyStep.Builder step) {
    Pending pending = call("");
    pending.call.setCopyStep(step.setCopyId(copyId));
    return pending;
  }

  @Override
  public void close() {
    node.close();
  }

  /** A call. It is sent by {@link #send}, or by the first method that needs its reply. */
  public final class Pending {
    private final Call.Builder call;
    private final CompletableFuture<Reply> reply = new CompletableFuture<>();
    private final List<String> progress = new CopyOnWriteArrayList<>();

    private Pending(String tool, ObjectNode arguments) {
      call =
          Call.newBuilder()
              .setId(Handles.create("test"))
              .setTool(tool)
              .setArguments(ByteString.copyFrom(Json.bytes(arguments)))
              .setCallerId("alice")
              .setCallerName("alice")
              .setProfile("full")
              .setReplyWithinMillis(48_000);
    }

    public String id() {
      return call.getId();
    }

    public Pending by(String caller) {
      call.setCallerId(caller).setCallerName(caller);
      return this;
    }

    public Pending within(Duration replyDeadline) {
      call.setReplyWithinMillis((int) replyDeadline.toMillis());
      return this;
    }

    public Pending underGatewayProfile(Profile profile) {
      call.setProfile(Names.of(profile));
      return this;
    }

    public Pending approved(Risk.Kind... kinds) {
      Stream.of(kinds).map(Names::of).forEach(call::addApprovedRisks);
      return this;
    }

    /** In the workspace with this folder and these extra roots. */
    public Pending in(Path... folders) {
      Stream.of(folders).map(Path::toString).forEach(call::addWorkspaceFolders);
      return this;
    }

    public Pending structured() {
      call.setStructured(true);
      return this;
    }

    public Pending send() {
      if (pending.putIfAbsent(id(), this) == null) {
        node.receive(Frame.newBuilder().setCall(call).build());
      }
      return this;
    }

    public void cancel() {
      node.receive(Frame.newBuilder().setCancel(Cancel.newBuilder().setId(id())).build());
    }

    public boolean isAnswered() {
      return reply.isDone();
    }

    public List<String> progress() {
      return progress;
    }

    public Reply reply() {
      return send().reply.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }

    /** The text of a call that must succeed. */
    public String text() {
      assertThat(reply().hasFailure()).as("%s", reply().getFailure()).isFalse();
      return reply().getBody().toStringUtf8();
    }

    /** The structured result of a call that must succeed. */
    public JsonNode json() {
      return Json.parse(structured().text().getBytes(UTF_8));
    }

    /** The problem of a call that must fail. */
    public Problem problem() {
      assertThat(reply().hasFailure()).as("%s", reply().getBody().toStringUtf8()).isTrue();
      return Problem.of(reply().getFailure());
    }
  }
}
