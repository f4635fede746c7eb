package dev.fleetbridge.cli.nodes;

import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.jar.JarFile;

/**
 * The class path with no list of manifests. Pekko reads each one to compare its modules' versions,
 * which the build has settled, and reading a signed jar's makes the JVM check that jar's signature.
 */
public final class WithoutManifests extends ClassLoader {
  private WithoutManifests(ClassLoader libraries) {
    super(libraries);
  }

  /** Holds for the actor systems that this thread starts, or a thread that it starts. */
  public static void install() {
    Thread.currentThread().setContextClassLoader(new WithoutManifests(getSystemClassLoader()));
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return name.equals(JarFile.MANIFEST_NAME)
        ? Collections.emptyEnumeration()
        : super.getResources(name);
  }
}
