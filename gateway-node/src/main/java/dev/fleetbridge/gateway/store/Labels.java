package dev.fleetbridge.gateway.store;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;

/** The labels table. Only the owner writes it: a device cannot claim a label. */
public record Labels(Store store) {

  public void change(String device, Map<String, String> set, Set<String> remove) {
    store.revise(
        database -> {
          remove.forEach(
              key ->
                  database.execute(
                      "DELETE FROM labels WHERE device = ? AND label = ?", device, key));
          Devices.touch(database, device);
          return put(database, device, set);
        });
  }

  static int put(Handle database, String device, Map<String, String> labels) {
    labels.forEach(
        (key, value) ->
            database.execute(
                "INSERT INTO labels (device, label, word) VALUES (?, ?, ?) ON CONFLICT (device, label) DO UPDATE SET word = excluded.word",
                device,
                key,
                value));
    return labels.size();
  }

  /** Those of `local` too, which has no row that could say when it changed. */
  Map<String, Map<String, String>> ofDevicesChangedAfter(long revision) {
    var all = new HashMap<String, Map<String, String>>();
    store
        .read(
            database ->
                database
                    .select(
                        "SELECT * FROM labels WHERE device IN (SELECT name FROM devices WHERE revision > ? UNION SELECT ?)",
                        revision,
                        Device.LOCAL)
                    .map(
                        (row, _) ->
                            List.of(
                                row.getString("device"),
                                row.getString("label"),
                                row.getString("word")))
                    .list())
        .forEach(
            row ->
                all.computeIfAbsent(row.get(0), _ -> new TreeMap<>()).put(row.get(1), row.get(2)));
    return all;
  }
}
