package dev.fleetbridge.bench.sweep;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Reply;
import dev.fleetbridge.bench.client.WrongReply;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One tool on one input.
 *
 * @param next prepares the input for a call, untimed, and returns that call
 */
public record Case(String tool, String input, Callable<Call> next) {
  /** The same call every time. */
  static Case of(String input, Call call) {
    return new Case(call.tool(), input, () -> call);
  }

  /** The id that follows a name in a reply, as in `trash_id=x`. */
  static String idIn(Reply reply, String name) {
    Matcher id = Pattern.compile(name + "[= ]([^\\s,\\]]+)").matcher(reply.text());
    if (!id.find()) {
      throw new WrongReply(name, reply.text());
    }
    return id.group(1);
  }
}
