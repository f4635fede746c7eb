package dev.fleetbridge.bench.client;

import java.io.IOException;

/** A way to make one call at a time. */
@FunctionalInterface
public interface Caller {
  /** Returns only a reply that passed the call's check. */
  Reply call(Call call) throws IOException, InterruptedException;

  /** Makes a call that must be refused with this error code, and returns the reason. */
  default String refusal(Call call, String code) throws IOException, InterruptedException {
    String text;
    try {
      text = call(call).text();
    } catch (WrongReply refused) {
      text = String.valueOf(refused.getMessage());
      if (text.contains(code)) {
        return text;
      }
    }
    throw new WrongReply(code, text);
  }
}
