package dev.fleetbridge.bench.systems;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** `scp -3` between two logins to a real sshd, on loopback, with keys made for this run. */
public final class Scp {
  private static final Path SSHD = Path.of("/usr/sbin/sshd");

  private final Lab lab;
  private final Path config;

  private Scp(Lab lab, Path config) {
    this.lab = lab;
    this.config = config;
  }

  public static Scp start(Lab lab) throws Exception {
    if (!Files.isExecutable(SSHD)) {
      throw new IOException("This row needs openssh-server and openssh-client.");
    }
    Path folder = lab.folder("ssh");
    Path hostKey = folder.resolve("host");
    Path userKey = folder.resolve("user");
    for (Path key : List.of(hostKey, userKey)) {
      lab.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key);
    }
    int port = Lab.nextPort();
    Path server =
        Files.writeString(
            folder.resolve("sshd_config"),
            """
            ListenAddress 127.0.0.1:%d
            HostKey %s
            AuthorizedKeysFile %s.pub
            PidFile none
            StrictModes no
            PasswordAuthentication no
            KbdInteractiveAuthentication no
            PermitUserRC no
            Subsystem sftp internal-sftp
            """
                .formatted(port, hostKey, userKey));
    Program sshd = lab.serve(lab.command(Map.of(), daemon(server)));
    sshd.await("sshd", () -> Files.readString(sshd.log()).contains("Server listening"));
    Path known =
        Files.writeString(
            folder.resolve("known_hosts"), "* " + Files.readString(folder.resolve("host.pub")));
    return new Scp(
        lab,
        Files.writeString(
            folder.resolve("ssh_config"),
            """
            HostName 127.0.0.1
            Port %d
            IdentityFile %s
            IdentitiesOnly yes
            UserKnownHostsFile %s
            BatchMode yes
            """
                .formatted(port, userKey, known)));
  }

  /** As root it needs /run/sshd, which it gets in a /run of its own. */
  private static List<?> daemon(Path config) {
    String start = "mount -t tmpfs none /run && mkdir /run/sshd && exec \"$@\"";
    List<?> before =
        System.getProperty("user.name").equals("root")
            ? List.of("unshare", "--mount", "sh", "-c", start, "sh")
            : List.of();
    return Stream.concat(before.stream(), Stream.of(SSHD, "-D", "-e", "-f", config)).toList();
  }

  /** Copies, and returns the nanoseconds that it took. */
  public long copy(Path from, Path to) throws IOException, InterruptedException {
    return lab.run("scp", "-3", "-r", "-q", "-F", config, "one:" + from, "two:" + to).nanos();
  }
}
