package dev.fleetbridge.bench.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Judges the text of a successful reply, and what the call left on disk. Never timed. */
@FunctionalInterface
public interface Check {
  /** Throws {@link WrongReply} unless all is right. */
  void verify(String text) throws IOException;

  static Check contains(String expected) {
    return text -> {
      // Content usually ends a reply, and comparing there is far cheaper than searching.
      if (!text.endsWith(expected) && !text.contains(expected)) {
        throw new WrongReply(expected, text);
      }
    };
  }

  static Check containsAll(List<String> expected) {
    return text -> {
      for (String part : expected) {
        contains(part).verify(text);
      }
    };
  }

  static Check lacks(String unwanted) {
    return text -> {
      if (text.contains(unwanted)) {
        throw new WrongReply("no " + unwanted, text);
      }
    };
  }

  static Check fileHolds(Path file, String expected) {
    return _ -> {
      String found = Files.readString(file);
      if (!found.equals(expected)) {
        throw new WrongReply(file + " to hold " + expected, found);
      }
    };
  }

  static Check exists(Path path, boolean expected) {
    return text -> {
      if (Files.exists(path) != expected) {
        throw new WrongReply(path + (expected ? " to exist" : " to be gone"), text);
      }
    };
  }

  default Check and(Check other) {
    return text -> {
      verify(text);
      other.verify(text);
    };
  }
}
