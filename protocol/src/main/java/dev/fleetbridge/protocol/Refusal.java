package dev.fleetbridge.protocol;

/**
 * Carries a {@link Problem} from where it was found to the edge that reports it. It is expected, so
 * it has no stack trace.
 */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Problem problem;

  public Refusal(Problem problem) {
    super(problem.render(), null, true, false);
    this.problem = problem;
  }

  public Refusal(ErrorCode code, String message, String remedy) {
    this(new Problem(code, message, remedy));
  }

  public Problem problem() {
    return problem;
  }
}
