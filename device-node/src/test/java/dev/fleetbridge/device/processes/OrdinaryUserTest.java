package dev.fleetbridge.device.processes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.device.linux.Syscall;
import java.io.File;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the sandbox's tests again in a JVM that belongs to an unprivileged user. */
@Tag("heavy")
class OrdinaryUserTest {
  private static final String NOBODY = "65534";

  @ParameterizedTest
  @ValueSource(classes = {BubblewrapTest.class, LandlockTest.class})
  void every_promise_holds_without_root(Class<?> promises, @TempDir Path folder) throws Exception {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    Path log = folder.resolve("log");
    Process jvm =
        new ProcessBuilder(
                "setpriv",
                "--reuid",
                NOBODY,
                "--regid",
                NOBODY,
                "--clear-groups",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-cp",
                readableCopyOfClassPath(folder),
                OrdinaryUserTest.class.getName(),
                promises.getName())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(jvm.waitFor(Duration.ofMinutes(5))).isTrue();
      assertThat(Files.readString(log).replace('\n', ' '))
          .contains(testsOf(promises).size() + " passed as uid " + NOBODY);
    } finally {
      jvm.destroyForcibly();
    }
  }

  public static void main(String[] arguments) throws Exception {
    Class<? extends SandboxPromises> type =
        Class.forName(arguments[0]).asSubclass(SandboxPromises.class);
    int passed = 0;
    for (Method test : testsOf(type)) {
      SandboxPromises promises = type.getDeclaredConstructor().newInstance();
      try {
        promises.start(Files.createTempDirectory(Path.of("").toAbsolutePath(), "m"));
        test.invoke(promises);
        passed++;
      } catch (ReflectiveOperationException failure) {
        System.out.println(test.getName() + " failed: " + failure.getCause());
      } finally {
        promises.device.close();
      }
    }
    System.out.println(passed + " passed as uid " + Syscall.GETEUID.call(0));
  }

  private static List<Method> testsOf(Class<?> type) {
    return Stream.of(type, SandboxPromises.class)
        .flatMap(owner -> Stream.of(owner.getDeclaredMethods()))
        .filter(method -> method.isAnnotationPresent(Test.class))
        .toList();
  }

  private static String readableCopyOfClassPath(Path folder) throws Exception {
    var copies = new ArrayList<String>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.isEmpty() && Files.exists(Path.of(entry))) {
        copies.add(folder.resolve("entry" + copies.size()).toString());
        assertThat(new ProcessBuilder("cp", "-r", entry, copies.getLast()).start().waitFor())
            .isZero();
      }
    }
    return String.join(File.pathSeparator, copies);
  }
}
