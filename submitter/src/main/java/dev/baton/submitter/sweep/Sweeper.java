package dev.baton.submitter.sweep;

import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.program.FlinkInstallation;
import dev.baton.submitter.report.Causes;
import dev.baton.submitter.report.RedactingStream;
import dev.baton.submitter.report.Secrets;
import java.io.File;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.flink.runtime.security.SecurityUtils;

/**
 * The entry point of a sweeper's pod, which needs the user's plugins and credentials but no main().
 */
public final class Sweeper {
  private static final File TERMINATION_LOG = new File("/dev/termination-log");

  private Sweeper() {}

  /** It reports to the operator only through its exit code and its termination message. */
  public static void main(String[] args) throws IOException {
    Secrets secrets = Secrets.ofPod();
    System.setOut(RedactingStream.around(FileDescriptor.out, secrets));
    System.setErr(RedactingStream.around(FileDescriptor.err, secrets));
    int code = 0;
    String answer;
    try {
      Sweep sweep = new Sweep(Json.parse(Files.readAllBytes(Paths.get(args[0]))));
      secrets.addSensitiveOptions(FlinkInstallation.load().configuration());
      answer =
          "spared " + String.join(" ", SecurityUtils.getInstalledContext().runSecured(sweep::run));
    } catch (Throwable t) {
      code = 1;
      answer = "failed " + secrets.message(Causes.describe(t));
    }
    System.out.println(answer);
    Files.write(TERMINATION_LOG.toPath(), answer.getBytes(StandardCharsets.UTF_8));
    Runtime.getRuntime().halt(code);
  }
}
