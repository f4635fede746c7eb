package dev.fleetbridge.protocol.tools;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.link.Reply;

/** Turns a tool's result into the reply that travels to the caller. */
public final class Replies {

  private Replies() {}

  public static Reply of(String callId, ToolResult result, boolean structured) {
    if (result instanceof Verbatim verbatim) {
      return verbatim.toReply(callId);
    }
    ByteString body =
        structured
            ? UnsafeByteOperations.unsafeWrap(Json.bytes(result))
            : ByteString.copyFromUtf8(bounded(result.render(), result.maxChars()));
    return Reply.newBuilder().setId(callId).setBody(body).addAllImages(result.images()).build();
  }

  private static String bounded(String text, int maxChars) {
    if (text.length() <= maxChars) {
      return text;
    }
    int end = text.offsetByCodePoints(maxChars, -1);
    return text.substring(0, end)
        + "\n[%d more characters left out. Ask for less at a time.]".formatted(text.length() - end);
  }
}
