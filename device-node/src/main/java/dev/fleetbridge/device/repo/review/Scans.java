package dev.fleetbridge.device.repo.review;

import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.repo.sources.Lanes;
import dev.fleetbridge.device.repo.sources.Sources;
import dev.fleetbridge.protocol.tools.repo.ScanResult;
import dev.fleetbridge.protocol.tools.repo.SecurityScan;
import dev.fleetbridge.protocol.tools.repo.TodoScan;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * security_scan and todo_scan. They take in dot files too, since CI files hold both kinds of find.
 */
public record Scans(Sources sources) {
  public ScanResult security(SecurityScan call, Job job) throws IOException {
    return scan(
        call.path(),
        new Findings(Rule.about(Rule.Topic.SECRET, Rule.Topic.RISK), call.limit()),
        job);
  }

  public ScanResult todos(TodoScan call, Job job) throws IOException {
    return scan(call.path(), new Findings(Rule.about(Rule.Topic.NOTE), call.limit()), job);
  }

  private ScanResult scan(String path, Findings findings, Job job) throws IOException {
    Sources.Walk walk = sources.walk(path, true);
    var scanned = new AtomicInteger();
    var skipped = new AtomicInteger(walk.unreadable());
    Lanes.each(
        walk.shelves(),
        Lanes.PROCESSORS,
        job,
        shelf ->
            skipped.addAndGet(
                sources.read(
                    shelf,
                    _ -> true,
                    (file, text) -> {
                      scanned.incrementAndGet();
                      findings.check(file, 1, text);
                    })));
    return new ScanResult(
        walk.top().toString(), scanned.get(), skipped.get(), findings.total(), findings.worst());
  }
}
