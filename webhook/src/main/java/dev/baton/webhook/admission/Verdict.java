package dev.baton.webhook.admission;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.validation.Finding;
import dev.baton.api.validation.Findings;
import java.util.List;

/** The answer to one review: it is refused if there is any error. */
record Verdict(List<String> errors, List<String> warnings) {
  static final Verdict ADMIT = new Verdict(List.of(), List.of());

  static Verdict of(Findings findings) {
    return new Verdict(lines(findings.errors()), lines(findings.warnings()));
  }

  static Verdict refuse(String error) {
    return new Verdict(List.of(error), List.of());
  }

  /** The API server drops a warning that holds a control character. */
  private static List<String> lines(List<Finding> findings) {
    return findings.stream().map(f -> f.toString().replaceAll("\\p{Cc}", " ")).toList();
  }

  ObjectNode toReview(String uid) {
    ObjectNode review = JsonNodeFactory.instance.objectNode();
    review.put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
    ObjectNode response = review.putObject("response");
    response.put("uid", uid).put("allowed", errors.isEmpty());
    if (!errors.isEmpty()) {
      // Not 422, for which kubectl prints the status's details in place of its message.
      response.putObject("status").put("code", 400).put("message", message());
    }
    if (!warnings.isEmpty()) {
      ArrayNode list = response.putArray("warnings");
      warnings.forEach(list::add);
    }
    return review;
  }

  private String message() {
    return errors.size() == 1
        ? errors.get(0)
        : errors.stream().collect(joining("\n  - ", errors.size() + " problems:\n  - ", ""));
  }
}
