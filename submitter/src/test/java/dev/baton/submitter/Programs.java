package dev.baton.submitter;

import static org.assertj.core.api.Assertions.assertThat;

import example.CountingJob;
import example.Library;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Builds users' jars. Their classes are on the test's class path too, as if in Flink's lib. */
final class Programs {
  private Programs() {}

  /** A runnable jar with the example jobs, and its own version of {@link Library}. */
  static Path jobJar(Path directory) throws Exception {
    Path classes = Path.of(CountingJob.class.getResource("CountingJob.class").toURI()).getParent();
    Map<String, byte[]> entries = new TreeMap<>();
    try (Stream<Path> files = Files.list(classes)) {
      for (Path file : files.toList()) {
        entries.put("example/" + file.getFileName(), Files.readAllBytes(file));
      }
    }
    entries.put(
        "example/Library.class",
        compile(directory, "Library", "public static String version() { return \"bundled\"; }"));
    return jar(directory.resolve("my job.jar"), entries);
  }

  /** A jar with the class example.{@code name}, which is nowhere else. */
  static Path libraryJar(Path directory, String name) throws Exception {
    return libraryJar(directory, name, "");
  }

  static Path libraryJar(Path directory, String name, String body) throws Exception {
    return jar(
        directory.resolve(name + ".jar"),
        Map.of("example/" + name + ".class", compile(directory, name, body)));
  }

  private static byte[] compile(Path directory, String name, String body) throws IOException {
    Path scratch = Files.createTempDirectory(Files.createDirectories(directory), "javac");
    Path source =
        Files.writeString(
            scratch.resolve(name + ".java"),
            "package example; public class " + name + " {" + body + "}");
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "-proc:none", "-cp", scratch.toString(), source.toString());
    assertThat(status).isZero();
    return Files.readAllBytes(scratch.resolve(name + ".class"));
  }

  private static Path jar(Path file, Map<String, byte[]> entries) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, CountingJob.class.getName());
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file), manifest)) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        jar.putNextEntry(new JarEntry(entry.getKey()));
        jar.write(entry.getValue());
      }
    }
    return file;
  }
}
