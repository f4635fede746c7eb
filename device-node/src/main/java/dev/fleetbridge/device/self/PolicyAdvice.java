package dev.fleetbridge.device.self;

import dev.fleetbridge.device.calls.Capabilities;
import dev.fleetbridge.device.calls.Capability;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.Verdict;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.policy.ExplainRisk;
import dev.fleetbridge.protocol.tools.policy.ExplainRisk.Decision;
import dev.fleetbridge.protocol.tools.policy.PolicyStatus;
import dev.fleetbridge.protocol.tools.policy.PolicyTool;
import dev.fleetbridge.protocol.tools.policy.RequestApproval;
import dev.fleetbridge.protocol.tools.policy.RuntimeMetrics;
import dev.fleetbridge.runtime.Pools;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** Serves policy_status and explain_risk, by the same rules that decide real calls. */
public final class PolicyAdvice implements Capability<PolicyTool> {
  private final Capabilities capabilities;

  private final Executor pool = Pools.bounded("policy-advice", 2, 256);

  public PolicyAdvice(Capabilities capabilities) {
    this.capabilities = capabilities;
  }

  @Override
  public Class<PolicyTool> tools() {
    return PolicyTool.class;
  }

  @Override
  public boolean offers(Class<? extends PolicyTool> tool) {
    return true;
  }

  @Override
  public void submit(PolicyTool call, Job job) {
    job.answerOn(
        pool,
        () ->
            switch (call) {
              case PolicyStatus _ -> status(job.profile());
              case ExplainRisk question -> explain(question, job);
              case RequestApproval _, RuntimeMetrics _ ->
                  throw new IllegalStateException("Only a gateway offers " + call.getClass());
            });
  }

  private PolicyStatus.Result status(Profile profile) {
    List<String> asks =
        Stream.of(Risk.Kind.values()).filter(profile::asksAbout).map(Names::of).toList();
    List<String> tools =
        capabilities.offeredTools().stream()
            .filter(tool -> profile.permits(capabilities.offered(tool).effect()))
            .toList();
    return new PolicyStatus.Result(Names.of(profile), asks, tools, capabilities.describe());
  }

  private ExplainRisk.Result explain(ExplainRisk question, Job job) throws IOException {
    try {
      ToolSpec tool = capabilities.offered(question.tool());
      List<Risk> risks =
          capabilities.risksOf(
              tool, tool.bind(question.callArguments().without("device")), job.caller());
      List<String> kinds = Risk.kinds(risks);
      return switch (job.profile().decide(tool.effect(), risks, Set.of())) {
        case Verdict.Allowed _ -> ExplainRisk.Result.allowed(kinds);
        case Verdict.NeedsApproval asked ->
            new ExplainRisk.Result(Decision.NEEDS_APPROVAL, kinds, asked.reasons());
        case Verdict.Blocked(Problem problem) ->
            new ExplainRisk.Result(Decision.BLOCKED, kinds, problem.render());
      };
    } catch (Refusal refused) {
      return new ExplainRisk.Result(Decision.BLOCKED, List.of(), refused.problem().render());
    }
  }
}
