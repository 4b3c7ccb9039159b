package dev.baton.webhook.admission;

import static java.util.stream.Collectors.joining;

import dev.baton.api.validation.Finding;
import dev.baton.api.validation.Findings;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionResponseBuilder;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionReview;
import io.fabric8.kubernetes.api.model.admission.v1.AdmissionReviewBuilder;
import java.util.List;

/** Turns the findings of validation into the response that the API server shows to the user. */
final class AdmissionResponses {
  private AdmissionResponses() {}

  /** The request is allowed unless there is an error. */
  static AdmissionReview of(String uid, Findings findings) {
    List<String> errors = lines(findings.errors());
    AdmissionResponseBuilder response =
        new AdmissionResponseBuilder()
            .withUid(uid)
            .withAllowed(errors.isEmpty())
            .withWarnings(lines(findings.warnings()));
    if (!errors.isEmpty()) {
      // With the code 422, kubectl would print the status's details in place of its message.
      response.withStatus(new StatusBuilder().withCode(400).withMessage(message(errors)).build());
    }
    return new AdmissionReviewBuilder().withResponse(response.build()).build();
  }

  /** The API server drops a warning that holds a control character. */
  private static List<String> lines(List<Finding> findings) {
    return findings.stream().map(finding -> finding.toString().replaceAll("\\p{Cc}", " ")).toList();
  }

  private static String message(List<String> errors) {
    return errors.size() == 1
        ? errors.get(0)
        : errors.stream().collect(joining("\n  - ", errors.size() + " problems:\n  - ", ""));
  }
}
