package dev.fleetbridge.cli.cache;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.Optional;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Library classes in a form that a JVM's cache can hold. It takes neither serializable lambdas, of
 * which Pekko makes a thousand at start, nor bytecode as old as picocli's.
 */
final class CacheableCopies {
  private CacheableCopies() {}

  /** Writes them as one jar, to stand before the libraries on a class path. */
  static void write(Path libraries, Path jar) throws IOException {
    Path draft = jar.resolveSibling(jar.getFileName() + ".draft");
    try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)));
        var sources = Files.newDirectoryStream(libraries, "{pekko-*,scala-library,picocli}.jar")) {
      out.setLevel(Deflater.BEST_SPEED);
      for (Path source : sources) {
        copyFrom(source, out);
      }
    }
    Files.move(draft, jar, StandardCopyOption.ATOMIC_MOVE);
  }

  private static void copyFrom(Path library, ZipOutputStream out) throws IOException {
    try (var in = new ZipFile(library.toFile())) {
      for (ZipEntry entry : Collections.list(in.entries())) {
        Optional<byte[]> copy =
            entry.getName().endsWith(".class")
                ? copyOf(ClassFile.of().parse(in.getInputStream(entry).readAllBytes()))
                : Optional.empty();
        if (copy.isPresent()) {
          out.putNextEntry(new ZipEntry(entry.getName()));
          out.write(copy.get());
        }
      }
    }
  }

  private static Optional<byte[]> copyOf(ClassModel original) {
    return original.majorVersion() < ClassFile.JAVA_6_VERSION
        ? Optional.of(withStackMaps(original))
        : PlainLambdas.copyOf(original);
  }

  private static byte[] withStackMaps(ClassModel old) {
    ClassTransform newer =
        (copy, part) ->
            copy.with(
                part instanceof ClassFileVersion
                    ? ClassFileVersion.of(ClassFile.JAVA_7_VERSION, 0)
                    : part);
    return ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS)
        .transformClass(
            old, newer.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)));
  }
}
