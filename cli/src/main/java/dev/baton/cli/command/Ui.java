package dev.baton.cli.command;

import dev.baton.cli.job.JobManagerPod;
import dev.baton.cli.terminal.CommandFailure;
import io.fabric8.kubernetes.client.LocalPortForward;
import java.io.IOException;
import java.net.InetAddress;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "ui",
    description =
        "Forwards a local port to Flink's web UI until it is interrupted, and follows the job through upgrades.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Ui implements Runnable {
  @ParentCommand RootCommand parent;
  @Mixin JobArgument target;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "On the loopback address; 0 for any. Default: 8081.")
  int port = 8081;

  @Override
  public void run() {
    JobManagerPod flink =
        JobManagerPod.of(target.find(parent))
            .orElseThrow(
                () ->
                    new CommandFailure(
                        target.reference
                            + " has no JobManager that is ready; see kubectl baton status"));
    while (true) {
      String pod = flink.pod().getMetadata().getUid();
      try (LocalPortForward forward =
          parent
              .client()
              .pods()
              .resource(flink.pod())
              .portForward(flink.port(), InetAddress.getLoopbackAddress(), port)) {
        port = forward.getLocalPort();
        parent
            .terminal()
            .out()
            .println(
                flink.scheme()
                    + "://127.0.0.1:"
                    + port
                    + " shows "
                    + flink.pod().getMetadata().getName());
        while (flink.pod().getMetadata().getUid().equals(pod)) {
          Thread.sleep(2000);
          flink = JobManagerPod.of(target.find(parent)).orElse(flink);
        }
      } catch (IOException | IllegalStateException | IllegalArgumentException e) {
        throw new CommandFailure("cannot listen on port " + port + "; choose another with --port");
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return;
      }
    }
  }
}
