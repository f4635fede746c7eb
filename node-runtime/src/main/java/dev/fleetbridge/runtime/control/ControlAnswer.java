package dev.fleetbridge.runtime.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/** What a command prints, and whether it succeeded. */
public record ControlAnswer(boolean ok, String data, String guidance) {

  public static ControlAnswer of(String data) {
    return new ControlAnswer(true, data, "");
  }

  public static ControlAnswer of(Problem problem, boolean json) {
    return new ControlAnswer(
        false, json ? Json.tree(Map.of("error", problem)).toString() : "", problem.render());
  }

  public void write(OutputStream socket) throws IOException {
    var out = new DataOutputStream(new BufferedOutputStream(socket));
    out.writeBoolean(ok);
    for (String text : List.of(data, guidance)) {
      byte[] bytes = text.getBytes(UTF_8);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
    out.flush();
  }

  public static ControlAnswer read(InputStream socket) throws IOException {
    var in = new DataInputStream(socket);
    return new ControlAnswer(in.readBoolean(), readText(in), readText(in));
  }

  private static String readText(DataInputStream in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return new String(bytes, UTF_8);
  }
}
