package dev.baton.e2e.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** How a program ended, and what it printed. */
public record Outcome(List<String> command, int exitCode, String out, String err) {

  /** Runs a program, with no shell in between. */
  static Outcome of(List<String> command, Map<String, String> environment, String input) {
    try {
      Path in = Files.writeString(Files.createTempFile("baton-e2e", ".in"), input);
      Path out = Files.createTempFile("baton-e2e", ".out");
      Path err = Files.createTempFile("baton-e2e", ".err");
      try {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(name -> name.matches("HELM_(KUBE.*|NAMESPACE)"));
        builder.environment().putAll(environment);
        builder.redirectInput(in.toFile()).redirectOutput(out.toFile()).redirectError(err.toFile());
        Process process = builder.start();
        if (!process.waitFor(10, TimeUnit.MINUTES)) {
          process.destroyForcibly();
          throw new AssertionError(command + " did not end");
        }
        return new Outcome(
            command, process.exitValue(), Files.readString(out), Files.readString(err));
      } finally {
        Files.delete(in);
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  public boolean succeeded() {
    return exitCode == 0;
  }

  /** The standard output of a program that must have succeeded. */
  public String require() {
    if (!succeeded()) {
      throw new AssertionError(String.join(" ", command) + " failed:\n" + out + err);
    }
    return out;
  }
}
