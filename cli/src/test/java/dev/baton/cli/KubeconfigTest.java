package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubeconfigTest {
  /** Only a request that the server has let in gets this answer. */
  private static final String LET_IN = "Baton has no FlinkDeployment or FlinkSessionJob orders";

  private static final String EXEC =
      "exec: {apiVersion: client.authentication.k8s.io/v1, command: ./log in, interactiveMode: IfAvailable";

  @AutoClose final MockApiServer server = new MockApiServer();
  @TempDir Path directory;

  @Test
  void whatACredentialPluginSaysOnItsStandardErrorIsNotItsAnswer() throws IOException {
    plugin("echo 'Warning: a newer version is out' >&2; echo run >>runs; answer good");

    assertThat(status("{" + EXEC + ", args: null, env: null}}").err()).contains(LET_IN);
    assertThat(server.requests).hasSizeGreaterThan(1);
    assertThat(directory.resolve("runs")).hasContent("run");
  }

  @Test
  void itGetsItsArgumentsUnchangedAndIsToldOfTheCluster() throws IOException {
    plugin(
        "printf '%s\\n' \"$@\" \"$REGION\" >given; echo \"$KUBERNETES_EXEC_INFO\" >info; cat; answer good");

    Invocation result =
        status(
            "{"
                + EXEC
                + ", args: ['a b', '$HOME', 'x;y&z', ''], env: [{name: REGION, value: north}], provideClusterInfo: true}}");

    assertThat(result.err()).contains(LET_IN);
    assertThat(Files.readAllLines(directory.resolve("given")))
        .containsExactly("a b", "$HOME", "x;y&z", "", "north");
    JsonNode info = Invocation.yaml(Files.readString(directory.resolve("info")));
    assertThat(info.path("spec"))
        .isEqualTo(
            Invocation.yaml("{interactive: false, cluster: {server: '" + server.url() + "'}}"));
  }

  @Test
  void itRunsAgainWhenItsTokenIsRefused() throws IOException {
    plugin("if [ -e ran ]; then answer good; else touch ran; answer stale; fi");

    assertThat(status("{" + EXEC + "}}").err()).contains(LET_IN);
  }

  @Test
  void itRunsAgainWhenItsTokenHasExpired() throws IOException {
    plugin(
        "if [ -e ran ]; then answer good; else touch ran; answer 'stale\", \"expirationTimestamp\": \"2001-01-01T01:00:00+01:00'; fi");

    assertThat(status("{" + EXEC + "}}").err()).contains(LET_IN);
    assertThat(server.requests.get(0).headers().getFirst("Authorization")).isEqualTo("Bearer good");
  }

  @Test
  void itsFailureIsNamedAndItsOutputIsNotShown() throws IOException {
    plugin("exit 3");
    assertThat(status("{" + EXEC + "}}").err())
        .contains("credential plugin ./log in failed with the exit code 3");

    plugin("echo hunter2");
    assertThat(status("{" + EXEC + "}}").err())
        .contains("other than an ExecCredential")
        .doesNotContain("hunter2");

    Files.delete(directory.resolve("log in"));
    assertThat(status("{" + EXEC + ", installHint: Install it first.}}").err())
        .contains("cannot be run", "Install it first.");
    assertThat(server.requests).isEmpty();
  }

  @Test
  void aTokenComesBeforeThePlugin() throws IOException {
    plugin("exit 3");

    assertThat(status("{token: good, " + EXEC + "}}").err()).contains(LET_IN);
  }

  @Test
  void aTokenFileAndImpersonationAreObeyed() throws IOException {
    Files.writeString(directory.resolve("token"), "good\n");

    assertThat(status("{tokenFile: token, as: reader, as-groups: [readers]}").err())
        .contains(LET_IN);
    assertThat(server.requests.get(0).headers().get("Impersonate-User")).containsExactly("reader");
    assertThat(server.requests.get(0).headers().get("Impersonate-Group"))
        .containsExactly("readers");
  }

  @Test
  void aBrokenKubeconfigIsNotQuoted() throws IOException {
    assertThat(status("{token: hunter2: [").err())
        .contains("is not a kubeconfig")
        .doesNotContain("hunter2");
  }

  private Invocation status(String user) throws IOException {
    server.acceptOnly("good");
    return Invocation.of(
        "status", "orders", "--kubeconfig", server.kubeconfig(directory, user).toString());
  }

  private void plugin(String script) throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("log in"),
            """
            #!/bin/sh
            cd "$(dirname "$0")"
            answer() {
              printf '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "%s"}}' "$1"
            }
            """
                + script);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
