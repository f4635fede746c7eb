package dev.fleetbridge.cli.browser;

import static dev.fleetbridge.cli.fixtures.Machine.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.config.ConfigFile;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.device.browser.link.Pairing;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.runtime.config.Home;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** The real extension in Chromium, through a gateway and a remote device. */
abstract class PairedBrowser {
  static final String PANEL = Pairing.ORIGIN + "/panel/panel.html";

  @TempDir static Path folder;
  @AutoClose static TestFleet fleet;
  @AutoClose static Site site;
  @AutoClose static Site partner;
  @AutoClose static Site stranger;
  @AutoClose static Site marked;
  @AutoClose static Chromium person;
  static Machine laptop;
  static Machine.Running device;
  static Assistant ada;
  static Assistant bob;

  @BeforeAll
  static void pairABrowser() throws IOException {
    site = new Site("127.0.0.1");
    partner = new Site("localhost");
    stranger = new Site("localhost");
    marked = new Site("localhost");
    fleet = new TestFleet(folder).up("--no-local");
    laptop = fleet.machine("laptop");
    device = fleet.join("laptop");
    Path extension =
        Path.of(laptop.run("browser", "setup", "--port", "" + TestFleet.freePort()).data());
    person = new Chromium(folder.resolve("chromium"), extension);
    ada = assistant("ada", "browser:read,browser:act");
    bob = assistant("bob", "browser:read,browser:act");
    configure(
        "trusted_domains",
        List.of(
            site.authority(),
            partner.authority(),
            marked.authority(),
            "127.0.0.1:" + fleet.port()));
    eventually()
        .ignoreExceptionsInstanceOf(AssertionError.class)
        .until(() -> !ada.call("list_tabs").isError());
    String ready = site.page("/ready", "ready");
    eventually().until(() -> !ada.call("navigate", "url", ready).isError());
  }

  static Assistant assistant(String name, String scopes) {
    return new Assistant(
        fleet.client(fleet.token(name, "--scopes", scopes), "/mcp?toolsets=browser"));
  }

  static void configure(String key, Object value) throws IOException {
    ConfigFile.DEVICE.in(new Home(laptop.home())).set(List.of("browser", key), Json.tree(value));
  }

  static List<BufferedImage> images(RawMcp.Answer shot) throws IOException {
    shot.text();
    var images = new ArrayList<BufferedImage>();
    for (JsonNode data : shot.result().findValues("data")) {
      images.add(ImageIO.read(new ByteArrayInputStream(Base64.getDecoder().decode(data.asText()))));
    }
    return images;
  }
}
