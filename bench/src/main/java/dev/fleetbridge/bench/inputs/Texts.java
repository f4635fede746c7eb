package dev.fleetbridge.bench.inputs;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Seeded text that looks like code, with quotes and line ends for JSON to escape. */
public final class Texts {
  public static final int SMALL_BYTES = 4096;
  private static final int SMALL_FILES = 64;

  private final Random random;

  /** A file and what it holds. */
  public record TextFile(Path path, String text) {
    /** Passes a reply with all of the text. Its last line end may be left off. */
    public Check isRead() {
      return Check.contains(text.stripTrailing());
    }
  }

  public Texts(long seed) {
    random = new Random(seed);
  }

  /** Exactly this many bytes of ASCII, ending in a line end. */
  public String ofSize(int bytes) {
    var text = new StringBuilder();
    while (text.length() < bytes) {
      text.append("  let ").append(word()).append(" = ").append(word());
      text.append("(\"").append(word()).append("\", ").append(random.nextInt()).append(");\n");
    }
    return text.substring(0, bytes - 2) + ";\n";
  }

  private String word() {
    return Long.toString(random.nextLong(1L << random.nextInt(20, 60)), Character.MAX_RADIX);
  }

  public TextFile file(Path path, int bytes) throws IOException {
    String text = ofSize(bytes);
    return new TextFile(Files.writeString(path, text), text);
  }

  /** Different files of 4 KiB, so that a reply sent to the wrong client is noticed. */
  public List<TextFile> smallFiles(Path folder) throws IOException {
    var files = new ArrayList<TextFile>();
    for (int i = 0; i < SMALL_FILES; i++) {
      files.add(file(folder.resolve("file-" + i + ".txt"), SMALL_BYTES));
    }
    return files;
  }

  /** Fills a folder and returns the names, none of which is part of another. */
  public static List<String> emptyFiles(Path folder, int count) throws IOException {
    List<String> names = IntStream.range(0, count).mapToObj(i -> "entry-" + i + ".txt").toList();
    for (String name : names) {
      Files.createFile(folder.resolve(name));
    }
    return names;
  }

  /** Calls that read the files in turn, from one of Fleetbridge's devices. */
  public static Supplier<Call> reads(List<TextFile> files, String device) {
    return inTurn(files, file -> read("read_file", file).on(device));
  }

  public static Call read(String tool, TextFile file) {
    return new Call(tool, file.isRead(), "path", file.path());
  }

  public static <T> Supplier<Call> inTurn(List<T> inputs, Function<T, Call> toCall) {
    List<Call> calls = inputs.stream().map(toCall).toList();
    return numbered(n -> calls.get(n % calls.size()));
  }

  /** Calls made from 0, 1, 2 and so on. */
  public static Supplier<Call> numbered(IntFunction<Call> toCall) {
    var next = new AtomicInteger();
    return () -> toCall.apply(next.getAndIncrement());
  }
}
