package dev.fleetbridge.bench.sweep;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.client.WrongReply;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One tool on one size of input.
 *
 * @param input its size in words, or empty for a tool whose input has none
 * @param next prepares a fresh input, untimed, and returns the call on it
 */
public record Case(String tool, String input, Callable<Call> next) {
  /** Makes the call for an input that was just made. */
  @FunctionalInterface
  interface On<T> {
    Call call(T input) throws Exception;
  }

  /** The same call every time. */
  static Case of(String input, Call call) {
    return new Case(call.tool(), input, () -> call);
  }

  /** A tool that takes no argument. */
  static Case report(String tool, String expected) {
    return of("", new Call(tool, Check.contains(expected)));
  }

  /** The id that follows a name in a reply, as in `trash_id=x`. */
  static String idIn(String reply, String name) {
    return idIn(reply, Pattern.compile(name + "[= ]([\\w-]+)"));
  }

  static String idIn(String reply, Pattern pattern) {
    Matcher id = pattern.matcher(reply);
    if (!id.find()) {
      throw new WrongReply(pattern.pattern(), reply);
    }
    return id.group(1);
  }
}
