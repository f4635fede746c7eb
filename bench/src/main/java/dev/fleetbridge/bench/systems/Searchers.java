package dev.fleetbridge.bench.systems;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.client.Clients;
import dev.fleetbridge.bench.client.Endpoint;
import dev.fleetbridge.bench.client.Matches;
import dev.fleetbridge.bench.client.Reply;
import dev.fleetbridge.bench.client.WrongReply;
import dev.fleetbridge.bench.inputs.Query;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Fleetbridge and ripgrep, each timed until the caller has every match of a search. */
public record Searchers(Lab lab, Endpoint gateway, Endpoint structured) {
  private static final Pattern MORE = Pattern.compile("\\[more: .* offset=(\\d+)]");
  private static final Pattern FACTS =
      Pattern.compile(", (completed|still running), search_id (\\S+)");

  /**
   * A finished search.
   *
   * @param id empty for ripgrep
   */
  public record Found(Matches matches, long nanos, String id) {}

  public Found ripgrep(Query query, Path folder) throws IOException, InterruptedException {
    ProcessBuilder command = lab.command(Map.of(), query.ripgrep()).directory(folder.toFile());
    Lab.Output output = lab.run(command, Set.of(0, 1));
    return new Found(Matches.of(lines(output.text())), output.nanos(), "");
  }

  /** Reads every page. Folders are left out, since ripgrep lists none. */
  public Found ours(Clients client, Query query, Path folder) throws IOException {
    var found = new ArrayList<String>();
    long nanos = 0;
    Call call = query.call(folder, Check.contains("search_id")).on(Fleet.REMOTE);
    while (true) {
      Reply reply = client.call(call);
      nanos += reply.nanos();
      List<String> page = lines(reply.text()).toList();
      Matcher facts = FACTS.matcher(page.getFirst());
      if (!facts.find()) {
        throw new WrongReply("a complete search", page.getFirst());
      }
      Matcher more = MORE.matcher(page.getLast());
      found.addAll(page.subList(1, page.size() - (more.matches() ? 1 : 0)));
      if (!more.matches()) {
        Stream<String> files =
            found.stream().filter(line -> query.kind() != Query.Kind.NAME || !line.endsWith("/"));
        return new Found(Matches.of(files), nanos, facts.group(2));
      }
      call = page(facts.group(2), Integer.parseInt(more.group(1)));
    }
  }

  /** The share of the tree's files that one of our searches had to read, from 0 to 1. */
  public double shareRead(Found search) throws IOException {
    JsonNode page = Reply.JSON.readTree(structured.call(page(search.id(), 0)).text());
    return page.required("files_read").asDouble() / page.required("files_scanned").asDouble();
  }

  private static Call page(String id, int offset) {
    return new Call(
        "get_more_search_results", Check.contains(id), "search_id", id, "offset", offset);
  }

  /** Not String.lines, since a matched line may hold a lone carriage return. */
  private static Stream<String> lines(String text) {
    return Stream.of(text.split("\n", -1)).filter(line -> !line.isEmpty());
  }
}
