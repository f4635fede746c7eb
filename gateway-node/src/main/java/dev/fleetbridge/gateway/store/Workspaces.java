package dev.fleetbridge.gateway.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.Json;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The workspaces table. Only the owner writes it. */
public record Workspaces(Store store) {
  /** Adds one, or gives an existing one these folders and this profile. */
  public void put(Workspace workspace) {
    store.revise(
        database ->
            database.execute(
                "INSERT INTO workspaces (id, state_key, device, folders, profile) VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET folders = excluded.folders, profile = excluded.profile WHERE workspaces.device = excluded.device",
                workspace.id(),
                workspace.stateKey(),
                workspace.device(),
                Json.text(workspace.folders()),
                workspace.profile().name()));
  }

  public void start(Workspace workspace) {
    store.revise(
        database ->
            database.execute(
                "UPDATE workspaces SET stopped_at = NULL WHERE id = ?", workspace.id()));
  }

  public void stop(Workspace workspace, Instant now) {
    store.revise(
        database ->
            database.execute(
                "UPDATE workspaces SET stopped_at = ? WHERE id = ?",
                now.toEpochMilli(),
                workspace.id()));
  }

  /** With purge, its notes, decisions, plan and checkpoint go too. */
  public void remove(Workspace workspace, boolean purge) {
    store.revise(
        database -> {
          database.execute(
              "DELETE FROM workspace_bindings WHERE state_key = ?", workspace.stateKey());
          if (purge) {
            database.execute(
                "DELETE FROM workspace_entries WHERE state_key = ?", workspace.stateKey());
          }
          return database.execute("DELETE FROM workspaces WHERE id = ?", workspace.id());
        });
  }

  /** Changes a snapshot's tables for a device that gets a new name. */
  static void rename(ObjectNode tables, String device, String name) {
    for (JsonNode workspace : tables.path("workspaces")) {
      if (workspace.path("device").asText().equals(device)) {
        ((ObjectNode) workspace).put("device", name);
      }
    }
    String before = projectAt(device, "");
    for (String table : List.of("memory_projects", "memories")) {
      for (JsonNode row : tables.path(table)) {
        String project = row.path("project").asText();
        if (project.startsWith(before)) {
          ((ObjectNode) row).put("project", projectAt(name, project.substring(before.length())));
        }
      }
    }
  }

  /** The name of a project that is known only by where it lies. */
  public static String projectAt(String device, String folder) {
    return "path:" + device + ":" + folder;
  }

  SortedMap<String, Workspace> byId() {
    var all = new TreeMap<String, Workspace>();
    store
        .read(
            database ->
                database
                    .createQuery("SELECT * FROM workspaces")
                    .map(
                        (row, _) ->
                            new Workspace(
                                row.getString("id"),
                                row.getString("state_key"),
                                row.getString("device"),
                                Json.parse(row.getString("folders"))
                                    .valueStream()
                                    .map(JsonNode::asText)
                                    .toList(),
                                Profile.valueOf(row.getString("profile")),
                                row.getObject("stopped_at") == null))
                    .list())
        .forEach(workspace -> all.put(workspace.id(), workspace));
    return all;
  }
}
