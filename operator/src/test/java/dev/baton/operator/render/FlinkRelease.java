package dev.baton.operator.render;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The options that one release of Flink defines for Kubernetes, artifacts and external resources.
 *
 * @param options under every name that the release reads
 * @param readByClient those that the Kubernetes client of its high availability refers to
 */
record FlinkRelease(String version, Set<String> options, Set<String> readByClient) {
  /** The build copies each release's jars there. */
  private static final Path JARS = Path.of("target/flink-options");

  private static final List<String> OPTION_CLASSES =
      List.of(
          "org.apache.flink.kubernetes.configuration.KubernetesConfigOptions",
          "org.apache.flink.client.cli.ArtifactFetchOptions",
          "org.apache.flink.configuration.ExternalResourceOptions");

  static List<FlinkRelease> all() throws Exception {
    List<FlinkRelease> releases = new ArrayList<>();
    try (var cores = Files.newDirectoryStream(JARS, "flink-core-*.jar")) {
      for (Path core : cores) {
        releases.add(read(core.getFileName().toString().replaceAll("flink-core-|\\.jar", "")));
      }
    }
    return releases;
  }

  private static FlinkRelease read(String version) throws Exception {
    FlinkRelease release = new FlinkRelease(version, new TreeSet<>(), new TreeSet<>());
    try (URLClassLoader flink = loader(version)) {
      String client =
          bytes(flink, "FlinkKubeClientFactory") + bytes(flink, "Fabric8FlinkKubeClient");
      for (String name : OPTION_CLASSES) {
        for (Field field : flink.loadClass(name).getFields()) {
          if (field.getType().getSimpleName().equals("ConfigOption")) {
            List<String> names = names(field.get(null));
            release.options().addAll(names);
            if (client.contains(field.getName())) {
              release.readByClient().addAll(names);
            }
          }
        }
      }
    }
    return release;
  }

  private static List<String> names(Object option) throws ReflectiveOperationException {
    List<String> names = new ArrayList<>(List.of((String) call(option, "key")));
    for (Object fallback : (Iterable<?>) call(option, "fallbackKeys")) {
      names.add((String) call(fallback, "getKey"));
    }
    return names.stream()
        .map(name -> name.replace("<resource_name>", "gpu").replace("<param>", "mode"))
        .toList();
  }

  private static Object call(Object target, String method) throws ReflectiveOperationException {
    return target.getClass().getMethod(method).invoke(target);
  }

  private static String bytes(ClassLoader flink, String name) throws IOException {
    try (InputStream in =
        flink.getResourceAsStream("org/apache/flink/kubernetes/kubeclient/" + name + ".class")) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }

  /** The release's own jars come first. What they lack is taken from the tests' class path. */
  private static URLClassLoader loader(String version) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path jar :
        Stream.concat(
                Stream.of("core", "clients", "kubernetes")
                    .map(module -> JARS.resolve("flink-" + module + "-" + version + ".jar")),
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                    .map(Path::of))
            .toList()) {
      urls.add(jar.toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }
}
