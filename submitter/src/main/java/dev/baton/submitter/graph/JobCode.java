package dev.baton.submitter.graph;

import dev.baton.submitter.program.JarLocations;
import dev.baton.submitter.program.UserProgram;
import dev.baton.submitter.report.Problem;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.jobgraph.JobGraph;

/** The program's jars, and those that main() has added since, as SQL's ADD JAR does. */
final class JobCode {
  private final List<URL> classPath;
  private final Set<File> uploads;

  JobCode(UserProgram program, Configuration options) throws IOException {
    List<String> addresses = new ArrayList<>();
    program.classPath().forEach(url -> addresses.add(url.toString()));
    options.getOptional(PipelineOptions.CLASSPATHS).ifPresent(addresses::addAll);
    classPath = JarLocations.classPath(addresses);

    uploads = new LinkedHashSet<>(program.uploads());
    for (String url : options.getOptional(PipelineOptions.JARS).orElse(Collections.emptyList())) {
      File jar = JarLocations.localFile(url);
      if (jar == null || !jar.isFile()) {
        throw new Problem(
            "pipeline.jars names "
                + url
                + ", which is no file in the pod. List a jar that must be fetched in user.artifacts.artifact-list.");
      }
      uploads.add(jar);
    }
    uploads.removeIf(
        jar -> classPath.stream().anyMatch(url -> url.toString().equals(jar.toURI().toString())));
  }

  /** Finds every class that the job will have, which the translation of SQL compiles against. */
  ClassLoader loader(ClassLoader ofMain) throws IOException {
    List<URL> urls = new ArrayList<>(classPath);
    for (File jar : uploads) {
      urls.add(jar.toURI().toURL());
    }
    return new URLClassLoader(urls.toArray(new URL[0]), ofMain);
  }

  void attachTo(JobGraph graph) {
    graph.setClasspaths(classPath);
    uploads.forEach(jar -> graph.addJar(Path.fromLocalFile(jar)));
  }
}
