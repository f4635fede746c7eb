package dev.fleetbridge.gateway.owner;

import dev.fleetbridge.gateway.calls.OpenCall;
import dev.fleetbridge.gateway.links.Acceptor;
import dev.fleetbridge.gateway.links.Listeners;
import dev.fleetbridge.gateway.mcp.Endpoint;
import dev.fleetbridge.gateway.mcp.LineSession;
import dev.fleetbridge.gateway.mcp.McpServer;
import dev.fleetbridge.gateway.routes.Routes;
import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.audit.AuditRecord;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.control.ControlAddress;
import dev.fleetbridge.runtime.control.ControlAnswer;
import dev.fleetbridge.runtime.control.ControlRequest;
import dev.fleetbridge.runtime.link.Wire;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/** The loopback port for this machine's command line. Being able to connect earns nothing. */
public final class ControlPort implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 1024;
  private static final Duration REQUEST_LIMIT = Duration.ofSeconds(10);
  private static final String PEER = "the command line";

  private final Home home;
  private final ServerSocket server;
  private final ControlAddress address;
  private final OwnerDesk owner;
  private final Routes routes;
  private final McpServer mcp;

  public static ControlPort open(Home home, OwnerDesk owner, Routes routes, McpServer mcp)
      throws IOException {
    var port =
        new ControlPort(
            home,
            Listeners.bind(InetAddress.getLoopbackAddress(), 0, "a restart"),
            owner,
            routes,
            mcp);
    Acceptor.serve(port.server, "control-port", MAX_CONNECTIONS, port::serve);
    port.address.publish(home);
    return port;
  }

  private ControlPort(
      Home home, ServerSocket server, OwnerDesk owner, Routes routes, McpServer mcp) {
    this.home = home;
    this.server = server;
    this.owner = owner;
    this.routes = routes;
    this.mcp = mcp;
    address = new ControlAddress(server.getLocalPort(), Secrets.token(), Secrets.token());
  }

  private void serve(Socket socket) {
    Future<?> deadline = Wire.closeAfter(socket, REQUEST_LIMIT);
    var json = new AtomicBoolean();
    try {
      socket.setTcpNoDelay(true);
      var in = new BufferedInputStream(socket.getInputStream());
      try {
        ControlRequest request =
            ControlRequest.read(
                in,
                opening -> {
                  json.set(opening.json());
                  admit(opening.kind(), opening.credential());
                });
        deadline.cancel(false);

        answer(request, in, socket.getOutputStream());
      } catch (RuntimeException failure) {
        ControlAnswer.of(Failures.problemOf(failure), json.get()).write(socket.getOutputStream());
        // Closing with input unread would reset the connection and lose the answer.
        socket.shutdownOutput();
        in.transferTo(OutputStream.nullOutputStream());
      }
    } catch (IOException clientGone) {
      deadline.cancel(false);
    }
  }

  private void admit(ControlRequest.Kind kind, String credential) {
    if (kind != ControlRequest.Kind.OWNER) {
      callerWith(credential);
    } else if (!Secrets.areEqual(credential, address.ownerSecret())) {
      routes
          .audit()
          .noteStranger(
              AuditRecord.event(
                  "auth_refused", null, "an owner's command without the owner's secret"));
      throw new Refusal(
          ErrorCode.UNAUTHORIZED,
          "Only the gateway's owner may do this.",
          "Run the command as the OS user that runs the gateway.");
    }
  }

  private Token callerWith(String credential) {
    return Secrets.areEqual(credential, address.builtInToken())
        ? Token.BUILT_IN
        : routes.authenticate(credential, PEER);
  }

  private void answer(ControlRequest request, InputStream in, OutputStream out) throws IOException {
    switch (request.kind()) {
      case OWNER -> owner.answer(request).write(out);
      case CALL -> call(request, in).write(out);
      case MCP -> {
        Endpoint endpoint =
            routes.endpoint(callerWith(request.credential()), request.name(), request.json());
        ControlAnswer.of("").write(out);
        new LineSession(mcp, endpoint, out).serve(in);
      }
    }
  }

  private ControlAnswer call(ControlRequest request, InputStream in) {
    OpenCall call =
        routes
            .endpoint(callerWith(request.credential()), Routes.ALL_TOOLSETS, request.json())
            .call(request.name(), request.argumentsAsJson(), _ -> {});
    Thread.startVirtualThread(
        () -> {
          awaitHangUp(in);
          if (!call.reply().isDone()) {
            call.cancel().run();
          }
        });
    Reply reply = call.reply().join();
    return reply.hasFailure()
        ? ControlAnswer.of(Problem.of(reply.getFailure()), request.json())
        : ControlAnswer.of(reply.getBody().toStringUtf8());
  }

  private static void awaitHangUp(InputStream in) {
    try {
      in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException closed) {
      // That is a hang-up too.
    }
  }

  @Override
  public void close() throws IOException {
    ControlAddress.withdraw(home);
    server.close();
  }
}
