package dev.baton.webhook.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.baton.api.config.Defaults;
import dev.baton.api.validation.Finding;
import dev.baton.api.validation.Findings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionTest {
  private static final String VALID =
      """
      {"image": "flink:2.2", "flinkVersion": "v2_2", "job": {"jarURI": "local:///job.jar"},
       "jobManager": {"resource": {"cpu": 1, "memory": "2g"}},
       "taskManager": {"resource": {"cpu": 1, "memory": "2g"}}}
      """;
  private static final String INVALID = "{\"flinkVersion\": \"v2_2\"}";
  private static final String UNREADABLE = "{\"job\": {\"parallelism\": \"many\"}}";
  private static final String HELD = ", \"finalizers\": [\"a/b\"]";
  private static final String DELETING = ", \"deletionTimestamp\": \"2030-01-01T00:00:00Z\"";

  @Test
  void admitsAValidSpec() throws IOException {
    JsonNode response = review(object(VALID, ""), "null");

    assertThat(response.path("uid").asText()).isEqualTo("the-uid");
    assertAdmitted(response);
  }

  @Test
  void listsEveryProblemInOneReply() throws IOException {
    assertThat(refusal(review(object(INVALID, ""), "null"))).contains("- spec.image", "- spec.job");
    assertThat(refusal(review(object("null", ""), "null"))).contains("- spec.image", "- spec.job");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"job\": {\"parallelism\": \"hunter2\"}} | spec.job.parallelism:",
        "{\"job\": {\"parallelism\": 3000000000}} | spec.job.parallelism:",
        "{\"job\": {\"args\": [\"a\", {\"hunter2\": 1}]}} | spec.job.args[1]:",
        "[] | spec:"
      })
  void namesTheFieldThatCannotBeRead(String spec, String path) throws IOException {
    assertThat(refusal(review(object(spec, ""), "null")))
        .startsWith(path)
        .doesNotContain("hunter2");
  }

  @Test
  void neverBlocksAnUnchangedSpecOrADeletion() throws IOException {
    assertAdmitted(review(object(INVALID, HELD), object(INVALID, "")));
    assertAdmitted(review(object(UNREADABLE, HELD), object(UNREADABLE, "")));
    assertAdmitted(review(object("{}", DELETING), object(INVALID, DELETING + HELD)));
    assertAdmitted(review("null", object(INVALID, "")));
  }

  @Test
  void aFinalizerChangeDoesNotCarryABadSpecIn() throws IOException {
    assertThat(refusal(review(object(INVALID, HELD), object(VALID, "")))).contains("spec.image");
  }

  @Test
  void aGoodSpecReplacesAnUnreadableOne() throws IOException {
    assertAdmitted(review(object(VALID, ""), object(UNREADABLE, "")));
  }

  @Test
  void refusesBeyondTheLimits() throws IOException {
    for (String value :
        List.of(
            "[".repeat(5000) + "]".repeat(5000),
            "[" + "[],".repeat(150_000) + "[]]",
            '"' + "x".repeat(Admission.MAX_BYTES) + '"')) {
      String spec = "{\"flinkConfiguration\": {\"a\": " + value + "}}";
      assertThat(refusal(review(object(spec, ""), "null"))).contains("too large");
    }
  }

  @Test
  void warningsAreSingleLinesAndDoNotRefuse() {
    Findings findings = new Findings(List.of(), List.of(new Finding("spec.a\nb", null, "mind")));

    JsonNode response =
        new ObjectMapper().valueToTree(AdmissionResponses.of("u", findings)).path("response");

    assertAdmitted(response);
    assertThat(response.at("/warnings/0").asText()).isEqualTo("spec.a b: mind");
  }

  @Test
  void aRefusalHasTheFormThatTheApiServerReads() throws IOException {
    Findings findings = new Findings(List.of(new Finding("spec.a", null, "is wrong")), List.of());
    ObjectMapper json = new ObjectMapper();

    JsonNode review = json.valueToTree(AdmissionResponses.of("u", findings));

    assertThat(review)
        .isEqualTo(
            json.readTree(
                """
                {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
                 "response": {"uid": "u", "allowed": false, "status":
                   {"apiVersion": "v1", "kind": "Status", "code": 400, "message": "spec.a: is wrong"}}}
                """));
  }

  private static void assertAdmitted(JsonNode response) {
    assertThat(response.path("allowed").asBoolean()).as("%s", response).isTrue();
  }

  private static String refusal(JsonNode response) {
    assertThat(response.path("allowed").asBoolean(true)).isFalse();
    return response.at("/status/message").asText();
  }

  private static String object(String spec, String metadata) {
    return "{\"metadata\": {\"name\": \"job\", \"uid\": \"other\"%s}, \"spec\": %s}"
        .formatted(metadata, spec);
  }

  private static JsonNode review(String object, String old) throws IOException {
    String review =
        "{\"request\": {\"uid\": \"the-uid\", \"object\": %s, \"oldObject\": %s}}"
            .formatted(object, old);
    byte[] answer =
        new Admission(Defaults.NONE)
            .review(new ByteArrayInputStream(review.getBytes(UTF_8)))
            .orElseThrow();
    return new ObjectMapper().readTree(answer).path("response");
  }
}
