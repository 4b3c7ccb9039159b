package dev.baton.cli.connect;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.cli.terminal.CommandFailure;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.api.model.ExecEnvVar;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the {@code exec} program of a kubeconfig's user. The fabric8 client would pass its arguments
 * through a shell, read its standard error as part of its answer, and say nothing when it fails.
 *
 * @param kubeconfig the file that names it
 * @param cluster what it is told of the cluster, if it asks
 */
record CredentialPlugin(ExecConfig exec, Path kubeconfig, ObjectNode cluster) {
  /** The start script sets it, since Java cannot tell whether its input alone is a terminal. */
  private static final String INPUT_IS_TERMINAL = "baton.input.terminal";

  private static final ObjectMapper JSON = new ObjectMapper();

  Credential run() {
    boolean interactive =
        Boolean.getBoolean(INPUT_IS_TERMINAL) && !"Never".equals(exec.getInteractiveMode());
    if (!interactive && "Always".equals(exec.getInteractiveMode())) {
      throw failure("needs a terminal, because its interactiveMode is Always");
    }
    try {
      Process process = start(interactive);
      process.getOutputStream().close();
      byte[] answer = process.getInputStream().readAllBytes();
      if (process.waitFor() != 0) {
        throw failure("failed with the exit code " + process.exitValue() + "; log in again");
      }
      return credential(JSON.readTree(answer));
    } catch (JsonProcessingException | DateTimeParseException e) {
      // The exception quotes the answer, which may hold a token.
      throw failure("printed something other than an ExecCredential");
    } catch (IOException e) {
      throw failure(
          "cannot be run: "
              + e.getMessage()
              + (exec.getInstallHint() == null ? "" : "\n" + exec.getInstallHint()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CommandFailure("interrupted");
    }
  }

  private Process start(boolean interactive) throws IOException {
    String program = exec.getCommand();
    // kubectl itself writes null for an empty list.
    List<String> command = new ArrayList<>(requireNonNullElse(exec.getArgs(), List.<String>of()));
    command.add(0, program.contains("/") ? kubeconfig.resolveSibling(program).toString() : program);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectError(Redirect.INHERIT)
            .redirectInput(interactive ? Redirect.INHERIT : Redirect.PIPE);
    requireNonNullElse(exec.getEnv(), List.<ExecEnvVar>of())
        .forEach(each -> builder.environment().put(each.getName(), each.getValue()));
    ObjectNode request =
        JSON.createObjectNode()
            .put("apiVersion", exec.getApiVersion())
            .put("kind", "ExecCredential");
    ObjectNode spec = request.putObject("spec").put("interactive", interactive);
    if (Boolean.TRUE.equals(exec.getProvideClusterInfo())) {
      spec.set("cluster", cluster);
    }
    builder.environment().put("KUBERNETES_EXEC_INFO", request.toString());
    return builder.start();
  }

  private Credential credential(JsonNode answer) {
    if (!answer.path("apiVersion").asText().equals(exec.getApiVersion())) {
      throw failure("did not answer in the kubeconfig's apiVersion, " + exec.getApiVersion());
    }
    String expiry = text(answer, "expirationTimestamp");
    String certificate = text(answer, "clientCertificateData");
    String key = text(answer, "clientKeyData");
    Credential credential =
        new Credential(
            text(answer, "token"),
            certificate == null || key == null
                ? null
                : new Credential.Certificate(certificate, key),
            expiry == null ? Instant.MAX : Instant.parse(expiry));
    if (credential.token() == null && credential.certificate() == null) {
      throw failure("gave neither a token nor a certificate with its key");
    }
    return credential;
  }

  private static @Nullable String text(JsonNode answer, String field) {
    String text = answer.path("status").path(field).asText("");
    return text.isEmpty() ? null : text;
  }

  private CommandFailure failure(String what) {
    return new CommandFailure(
        "the kubeconfig's credential plugin " + exec.getCommand() + " " + what);
  }
}
