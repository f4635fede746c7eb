package dev.fleetbridge.device.sandbox;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.Disk;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.inventory.GuardedPaths;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.sandbox.broker.Notes;
import dev.fleetbridge.device.sandbox.spawn.Families;
import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.device.sandbox.spawn.SearchPath;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts commands as the device's policy confines them. Every method may block. */
public final class Sandbox implements AutoCloseable {
  private final DeviceSettings settings;
  private final Roots roots;
  private final Inventory inventory;
  private final Map<String, String> environment;
  private final Path userHome;
  private final Families families = new Families();

  private final Set<Confined> running = ConcurrentHashMap.newKeySet();

  private @Nullable Means means;

  private record Means(Layouts layouts, Backend backend) {}

  public Sandbox(
      DeviceSettings settings, Roots roots, Inventory inventory, Map<String, String> environment) {
    this.settings = settings;
    this.roots = roots;
    this.inventory = inventory;
    this.environment = environment;
    userHome = environment.containsKey("HOME") ? Path.of(environment.get("HOME")) : Home.ofUser();

    roots.approved().beforeEach(this::endGuarded);
  }

  /** Refuses with SANDBOX_UNAVAILABLE if a command with these grants could not be confined now. */
  public void check(Grants grants) throws IOException {
    if (isOn()) {
      checkedLayout(grants, inventory.guarded());
    }
  }

  /** One sentence on what confines commands, or on why they are refused. */
  public String describe() {
    if (!isOn()) {
      return "The sandbox is OFF: commands can do all that this OS user can, and only their wording is checked.";
    }
    try {
      Backend backend = means().backend();
      // Bubblewrap takes any usual root, and finding out would make every start wait for a walk.
      if (!(backend instanceof SpareSandboxes)) {
        check(
            new Grants(
                false,
                !settings.policy().profile().asksAbout(Risk.Kind.PROTECTED_FILE),
                false,
                roots.all()));
      }
      return "Commands are sandboxed with " + backend.name() + ".";
    } catch (IOException | Refusal failure) {
      return Failures.problemOf(failure).render().replace('\n', ' ');
    }
  }

  public Confined start(Program program, Grants grants) throws IOException {
    Confined command =
        isOn()
            ? startConfined(program, grants)
            : new Confined(families.startOpenly(program), null, new Notes());
    running.add(command);
    var _ = command.ended().thenRun(() -> running.remove(command));
    return command;
  }

  /** Ends every command. */
  @Override
  public void close() throws IOException {
    running.forEach(command -> command.endAndWait("the device is stopping"));
    families.close();
    synchronized (this) {
      if (means != null) {
        means.backend().close();
      }
    }
  }

  private Confined startConfined(Program program, Grants grants) throws IOException {
    if (grants.protectedFiles()) {
      endGuarded();
    }
    if (grants.lasting() && !(means().backend() instanceof Landlock)) {
      createTrashFolders();
    }
    Layout layout = checkedLayout(grants, inventory.guarded());
    return means().backend().start(withToolchainHomes(program), layout);
  }

  private boolean isOn() {
    return settings.policy().commands().sandbox();
  }

  private Layout checkedLayout(Grants grants, GuardedPaths present) throws IOException {
    Layout layout = means().layouts().of(grants, present);
    means().backend().check(layout);
    return layout;
  }

  /** One of them may hold a plain file open that is about to get a protected name. */
  private void endGuarded() {
    running.stream()
        .filter(Confined::isGuarded)
        .forEach(
            command ->
                command.endAndWait(
                    "a protected file is being changed with approval, and the sandbox could not guard the new one"));
  }

  /** Or find and grep would stumble on the trash that a later delete_file makes. */
  private void createTrashFolders() {
    for (Root root : roots.all().stream().filter(Root::writable).toList()) {
      try (Folder folder = Disk.best().open(root.path())) {
        folder.createFolder(PathRules.TRASH, 0700);
      } catch (DiskException existsOrCannot) {
        // Either way, none will appear later.
      }
    }
  }

  /** rustup looks for its toolchains under HOME, which the sandbox moves. */
  private Program withToolchainHomes(Program program) {
    return environment.containsKey("RUSTUP_HOME")
        ? program
        : program.with(Map.of("RUSTUP_HOME", userHome.resolve(".rustup").toString()));
  }

  private synchronized Means means() throws IOException {
    if (means == null) {
      var folders = new ArrayList<>(SearchPath.of(environment).folders());
      folders.removeIf(
          folder ->
              Stream.concat(Stream.of(folder), Layouts.realPath(folder).stream())
                  .anyMatch(this::isWritable));
      var trusted = new SearchPath(List.copyOf(folders));
      if (environment.containsKey("JAVA_HOME")) {
        folders.add(Path.of(environment.get("JAVA_HOME"), "bin"));
      }
      var layouts = new Layouts(settings, roots, new SearchPath(folders), userHome);
      means = new Means(layouts, Backends.choose(layouts.trial(), trusted, families, roots));
    }
    return means;
  }

  private boolean isWritable(Path path) {
    return roots.all().stream().anyMatch(root -> root.writable() && path.startsWith(root.path()));
  }
}
