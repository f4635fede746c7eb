package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;

/**
 * What a scan found, worst first.
 *
 * @param path the folder that the findings' paths start from
 * @param total how many there are, listed or not
 * @param filesSkipped files and folders that could not be read
 */
public record ScanResult(
    String path, int filesScanned, int filesSkipped, int total, List<Finding> findings)
    implements ToolResult {
  @Override
  public String render() {
    return Wording.table(
        "%s in %s under %s%s%s"
            .formatted(
                Wording.count(total, "finding"),
                Wording.count(filesScanned, "file"),
                path,
                filesSkipped == 0 ? "" : "; " + filesSkipped + " could not be read",
                total > findings.size()
                    ? "; " + findings.size() + " follow: raise limit or narrow path"
                    : ""),
        findings.stream().map(Finding::render).toList());
  }
}
