package dev.fleetbridge.cli.owner;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.gateway.approvals.Approval;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.runtime.control.ControlAnswer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Show the calls that wait for your approval.")
public final class ApprovalsCommand implements Callable<Integer> {
  private static final Duration POLL = Duration.ofMillis(500);

  @Option(names = "--json", description = "Print a JSON array.")
  private boolean json;

  @Option(names = "--watch", description = "Stay, and ask about each one as it arrives.")
  private boolean watch;

  public ApprovalsCommand() {}

  @Override
  public Integer call() throws Exception {
    if (!watch) {
      return Terminal.show(GatewayClient.asOwner(new OwnerRequest.ListApprovals(), json));
    }
    Terminal.guide("Waiting for requests. Ctrl-C stops.");
    var answers = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var asked = new HashSet<String>();
    while (true) {
      List<Approval> waiting = pending();
      asked.retainAll(waiting.stream().map(Approval::id).toList());
      for (Approval approval : waiting) {
        if (asked.add(approval.id()) && !ask(approval, answers)) {
          return 0;
        }
      }
      Thread.sleep(POLL);
    }
  }

  private static List<Approval> pending() throws IOException, GeneralSecurityException {
    ControlAnswer answer = GatewayClient.asOwner(new OwnerRequest.ListApprovals(), true);
    if (!answer.ok()) {
      throw new Refusal(
          ErrorCode.GATEWAY_UNREACHABLE,
          "The gateway did not list the approvals.",
          answer.guidance());
    }
    return Json.parse(answer.data())
        .valueStream()
        .map(item -> Shapes.read(Approval.class, item))
        .toList();
  }

  /** False once the input has ended. */
  private boolean ask(Approval approval, BufferedReader answers)
      throws IOException, GeneralSecurityException {
    // A key pressed before this request was shown is no answer to it.
    boolean typed = Terminal.isInteractive();
    while (typed && answers.ready()) {
      answers.readLine();
    }
    Terminal.data(json ? Json.tree(approval).toString() : approval.render());
    Terminal.guide("Approve " + approval.id() + "? [y]es, [n]o, or Enter to leave it waiting:");
    String answer = answers.readLine();
    if (answer == null) {
      return false;
    }
    switch (answer.strip().toLowerCase(Locale.ROOT)) {
      case "y", "yes" ->
          Terminal.show(
              GatewayClient.asOwner(new OwnerRequest.Approve(approval.id(), null), false));
      case "n", "no" ->
          Terminal.show(GatewayClient.asOwner(new OwnerRequest.Deny(approval.id()), false));
      default -> Terminal.guide("Left waiting.");
    }
    return true;
  }
}
