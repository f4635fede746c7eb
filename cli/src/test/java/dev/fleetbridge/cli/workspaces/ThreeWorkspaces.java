package dev.fleetbridge.cli.workspaces;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestFleet;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/**
 * `shop` and `blog` are on the laptop. `root` is a second clone of the shop, on the gateway's
 * machine.
 */
abstract class ThreeWorkspaces {
  static final String PROJECT = "git:example.com/acme/shop";

  @AutoClose static TestFleet fleet;
  static Path folder;
  static Path laptop;
  static String token;
  static RawMcp session;
  static Chat shop;
  static Chat blog;

  @BeforeAll
  static void start(@TempDir Path temporary) throws Exception {
    folder = temporary;
    fleet = new TestFleet(folder);
    laptop = fleet.machine("laptop").root().toRealPath();
    Projects.shop(laptop.resolve("shop"), "git@example.com:acme/shop.git");
    Projects.git(fleet.owner().root(), "clone", laptop.resolve("shop").toString(), "../clone");
    Files.move(
        fleet.owner().root().resolveSibling("clone/.git"), fleet.owner().root().resolve(".git"));
    Projects.git(
        fleet.owner().root(),
        "remote",
        "set-url",
        "origin",
        "https://me:hunter2@example.com/acme/shop");
    Machine.write(laptop.resolve("blog/post.md"), "a post\n");
    Machine.write(laptop.resolve("assets/logo.txt"), "a logo\n");
    fleet.up("--write").join("laptop", "--write", "--commands");
    add("shop", "shop");
    add("blog", "blog", "--extra-root", laptop.resolve("assets").toString());
    token = fleet.token("chats");
    session = fleet.client(token, "/mcp/session");
    shop = Chat.in("shop", session);
    blog = Chat.in("blog", session);
  }

  static void add(String id, String path, String... flags) {
    fleet
        .owner()
        .run(
            Stream.concat(
                    Stream.of(
                        "workspace",
                        "add",
                        id,
                        laptop.resolve(path).toString(),
                        "--device",
                        "laptop"),
                    Stream.of(flags))
                .toArray(String[]::new))
        .data();
  }

  static RawMcp everything(String id) {
    return fixed(id + "?toolsets=all");
  }

  static RawMcp fixed(String id) {
    return fleet.client(token, "/mcp/workspaces/" + id);
  }
}
