package dev.fleetbridge.device.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class JobTest {
  private final CompletableFuture<Void> written = new CompletableFuture<>();
  private final Job job = TestJobs.unrestricted();
  private final Job early = job.aheadOf(written);

  @Test
  void an_early_answer_waits_for_the_audit_record() {
    early.fail(new IOException("found while planning"));
    assertThat(job.outcome()).isNotDone();

    written.complete(null);

    assertThatThrownBy(job::await).hasMessageContaining("found while planning");
  }

  @Test
  void a_change_that_is_cancelled_before_it_is_on_record_does_not_start() {
    Job wanted = TestJobs.unrestricted().aheadOf(written);
    job.cancel();
    written.complete(null);

    assertThatThrownBy(early::awaitAuditRecord).hasMessageContaining("CANCELLED");
    wanted.awaitAuditRecord();
  }
}
