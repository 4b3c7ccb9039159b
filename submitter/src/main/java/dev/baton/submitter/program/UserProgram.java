package dev.baton.submitter.program;

import dev.baton.submitter.attempt.Attempt;
import dev.baton.submitter.report.Problem;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import org.apache.flink.client.ClientUtils;
import org.apache.flink.client.cli.ProgramOptionsUtils;
import org.apache.flink.client.program.PackagedProgram;
import org.apache.flink.client.program.PackagedProgramUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.PipelineExecutorServiceLoader;
import org.apache.flink.runtime.security.SecurityUtils;
import org.jspecify.annotations.Nullable;

/** The user's jar, loaded child-first with usrlib beside it. */
public final class UserProgram {
  private final PackagedProgram program;
  private final Configuration configuration;
  private final List<URL> classPath;
  private final List<File> uploads;
  private final @Nullable String sharedJar;

  private UserProgram(
      PackagedProgram program,
      Configuration configuration,
      List<URL> classPath,
      List<File> uploads,
      @Nullable String sharedJar) {
    this.sharedJar = sharedJar;
    this.program = program;
    this.configuration = configuration;
    this.classPath = Collections.unmodifiableList(classPath);
    this.uploads = Collections.unmodifiableList(uploads);
  }

  public static UserProgram load(Attempt attempt, FlinkInstallation flink) throws Exception {
    Configuration configuration = flink.configuration();
    attempt.options().forEach(configuration::setString);
    if (attempt.keepsState()) {
      DefaultCheckpoints.addTo(configuration);
    }
    List<File> userLibraries = flink.userLibraries();
    Artifacts artifacts = new Artifacts(attempt, configuration);
    Set<File> fetched = new LinkedHashSet<>(artifacts.fetchedJars);
    String address = attempt.jarUri();
    Map<String, String> headers = new TreeMap<>(configuration.get(Artifacts.HEADERS));
    headers.putAll(attempt.jarHeaders());
    File jar =
        address != null
            ? Download.jar(address, headers, "spec.job.jarURI")
            : findJar(attempt, userLibraries);
    Predicate<File> onlyHere =
        file ->
            (address != null && file.equals(jar))
                || fetched.contains(file)
                || attempt.privatePaths().stream().anyMatch(file.toPath().normalize()::startsWith);

    List<String> loaded = new ArrayList<>();
    List<String> shared = new ArrayList<>();
    Set<File> uploads = new LinkedHashSet<>();
    List<File> given = new ArrayList<>(userLibraries);
    if (jar != null) {
      given.add(0, jar);
    }
    given.addAll(artifacts.presentJars);
    given.addAll(fetched);
    for (File file : given) {
      loaded.add(file.toURI().toString());
      if (onlyHere.test(file)) {
        uploads.add(file);
      } else {
        shared.add(file.toURI().toString());
      }
    }
    configuration.getOptional(PipelineOptions.CLASSPATHS).ifPresent(shared::addAll);
    loaded.addAll(shared);

    PackagedProgram program =
        PackagedProgram.newBuilder()
            .setJarFile(jar)
            .setEntryPointClassName(attempt.entryClass())
            .setArguments(attempt.args().toArray(new String[0]))
            .setUserClassPaths(JarLocations.classPath(loaded))
            .setConfiguration(configuration)
            .build();

    if (PackagedProgramUtils.isPython(attempt.entryClass())) {
      takePythonOptions(program, configuration);
    }

    // Jars nested in the job's jar were unpacked here, so no other pod has them.
    for (URL dependency : program.getJobJarAndDependencies()) {
      File file = new File(dependency.toURI());
      if (!onlyHere.test(file) && (file.equals(jar) || flink.contains(file))) {
        shared.add(file.toURI().toString());
      } else {
        uploads.add(file);
      }
    }

    List<URL> classPath = JarLocations.classPath(shared);
    configuration.set(
        PipelineOptions.CLASSPATHS,
        classPath.stream().map(URL::toString).collect(Collectors.toList()));
    configuration.set(
        PipelineOptions.NAME,
        configuration.getOptional(PipelineOptions.NAME).orElse(attempt.name()));
    configuration.set(DeploymentOptions.TARGET, "baton");
    configuration.set(DeploymentOptions.ATTACHED, true);
    configuration.set(DeploymentOptions.SHUTDOWN_IF_ATTACHED, false);
    configuration.setString("$internal.pipeline.job-id", attempt.jobId());
    return new UserProgram(
        program,
        configuration,
        classPath,
        new ArrayList<>(uploads),
        jar == null || onlyHere.test(jar) ? null : jar.getPath());
  }

  /** Moves arguments such as -pyclientexec to the configuration, as application mode does. */
  private static void takePythonOptions(PackagedProgram program, Configuration configuration)
      throws Exception {
    String[] args = program.getArguments();
    if (args.length > 2 && args[2].equals("--")) {
      return; // The remaining arguments are the script's.
    }
    // A copy is used, because Flink also resets other command-line options, such as the claim mode.
    Configuration parsed = new Configuration(configuration);
    ProgramOptionsUtils.configurePythonExecution(parsed, program);
    parsed
        .toMap()
        .forEach(
            (key, value) -> {
              if (key.startsWith("python.")) {
                configuration.setString(key, value);
              }
            });
  }

  private static @Nullable File findJar(Attempt attempt, List<File> userLibraries)
      throws IOException {
    String path = attempt.jar();
    if (path != null) {
      File jar = new File(path).getAbsoluteFile();
      if (!jar.isFile() && PackagedProgramUtils.isPython(attempt.entryClass())) {
        // Manifests name Flink's Python jar only to fill the field, and Flink finds it by itself.
        return null;
      }
      if (!jar.isFile()) {
        throw new Problem(
            "There is no file " + path + " in the pod. Correct spec.job.jarURI or the image.");
      }
      return jar;
    }
    if (attempt.entryClass() != null) {
      return null;
    }
    List<File> runnable = new ArrayList<>();
    for (File library : userLibraries) {
      if (namesEntryClass(library)) {
        runnable.add(library);
      }
    }
    if (runnable.size() != 1) {
      throw new Problem(
          "Set spec.job.jarURI or spec.job.entryClass: usrlib has "
              + runnable.size()
              + " jars that name a main class, not one.");
    }
    return runnable.get(0);
  }

  private static boolean namesEntryClass(File library) throws IOException {
    try (JarFile jar = new JarFile(library)) {
      Manifest manifest = jar.getManifest();
      return manifest != null
          && (manifest.getMainAttributes().getValue("Main-Class") != null
              || manifest.getMainAttributes().getValue("program-class") != null);
    }
  }

  /** Runs main(). Whatever execution target it asks for, it gets this executor. */
  public void run(PipelineExecutorServiceLoader executor) throws Exception {
    SecurityUtils.getInstalledContext()
        .runSecured(
            () -> {
              ClientUtils.executeProgram(executor, configuration(), program, false, true);
              return null;
            });
  }

  public String mainClass() {
    return program.getMainClassName();
  }

  public ClassLoader classLoader() {
    return program.getUserCodeClassLoader();
  }

  /** A copy of the configuration as it was before main() could change it. */
  public Configuration configuration() {
    return new Configuration(configuration);
  }

  /** The jars that every pod has, which the job only refers to. */
  public List<URL> classPath() {
    return classPath;
  }

  /** The jars that only this pod has. */
  public List<File> uploads() {
    return uploads;
  }

  /** The job's own jar, if every pod is to have it. */
  public @Nullable String sharedJar() {
    return sharedJar;
  }
}
