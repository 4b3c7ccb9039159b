package dev.baton.webhook.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.baton.api.config.Defaults;
import dev.baton.api.snapshot.FlinkStateSnapshotSpec;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.FlinkSessionJobSpec;
import dev.baton.api.validation.Finding;
import dev.baton.api.validation.Findings;
import dev.baton.api.validation.SnapshotValidator;
import dev.baton.api.validation.Validator;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads an AdmissionReview for one of Baton's resources, validates its spec, and responds. */
public final class Admission {
  private static final Logger LOG = LoggerFactory.getLogger(Admission.class);

  // A review holds two objects, and etcd stores at most 1.5 MiB of each.
  static final int MAX_BYTES = 4 << 20;
  private static final int MAX_TOKENS = 200_000;
  private static final int MAX_DEPTH = 200;

  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxTokenCount(MAX_TOKENS)
                      .maxNestingDepth(MAX_DEPTH)
                      .build())
              .build());

  private static final Findings NO_FINDINGS = new Findings(List.of(), List.of());
  private static final Findings TOO_LARGE =
      error(
          "spec",
          "is too large or too deeply nested to check (the limits are %d MiB, %d JSON tokens"
                  .formatted(MAX_BYTES >> 20, MAX_TOKENS)
              + " and %d levels); move bulky data to a ConfigMap or the image"
                  .formatted(MAX_DEPTH));

  private static final String SAMPLE =
      """
      {"request": {"uid": "warm-up", "operation": "CREATE", "object": {
        "metadata": {"name": "warm-up"},
        "spec": {"image": "flink:2.2", "flinkVersion": "v2_2",
          "jobManager": {"resource": {"cpu": 1, "memory": "2g"}},
          "taskManager": {"resource": {"cpu": 1, "memory": "2g"}},
          "podTemplate": {"spec": {"containers": [{"name": "flink-main-container"}]}},
          "job": {"jarURI": "local:///job.jar"}}}}}
      """;

  private final Defaults defaults;

  public Admission(Defaults defaults) {
    this.defaults = defaults;
  }

  /** Loads the validator and the pod model, which takes seconds that no user should wait. */
  public void warmUp() throws IOException {
    review(new ByteArrayInputStream(SAMPLE.getBytes(UTF_8)));
  }

  /** Returns the AdmissionReview with the response, or nothing if the body is not a review. */
  public Optional<byte[]> review(InputStream body) throws IOException {
    byte[] bytes = body.readNBytes(MAX_BYTES + 1);
    try {
      Optional<String> uid = uid(bytes);
      if (uid.isEmpty()) {
        return Optional.empty();
      }
      return Optional.of(JSON.writeValueAsBytes(AdmissionResponses.of(uid.get(), check(bytes))));
    } catch (JsonProcessingException notJson) {
      return Optional.empty();
    }
  }

  /** Reads only as far as the uid, so that even a review beyond the limits can be answered. */
  private static Optional<String> uid(byte[] review) throws IOException {
    try (JsonParser parser = JSON.createParser(review)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.VALUE_STRING
            && "uid".equals(parser.currentName())
            && parser.getParsingContext().pathAsPointer().toString().equals("/request/uid")) {
          return Optional.of(parser.getText());
        }
      }
      return Optional.empty();
    }
  }

  private Findings check(byte[] review) throws IOException {
    if (review.length > MAX_BYTES) {
      return TOO_LARGE;
    }
    JsonNode request;
    try {
      request = JSON.readTree(review).path("request");
    } catch (StreamConstraintsException e) {
      return TOO_LARGE;
    }
    Findings findings = needsValidation(request) ? validate(request) : NO_FINDINGS;
    // Only the counts are logged, because findings quote the spec.
    LOG.debug(
        "{} {}/{}: {} errors, {} warnings",
        request.path("operation").asText(),
        request.path("namespace").asText(),
        request.path("name").asText(),
        findings.errors().size(),
        findings.warnings().size());
    return findings;
  }

  private static boolean needsValidation(JsonNode request) {
    JsonNode object = request.path("object");
    JsonNode old = request.path("oldObject");
    if (!object.isObject() || !request.path("subResource").asText("").isEmpty()) {
      return false;
    }
    if (!old.isObject()) {
      return true;
    }
    // A client that removes a finalizer may write the spec back in another form, and must not be
    // refused for that.
    boolean finalizing =
        old.path("metadata").hasNonNull("deletionTimestamp")
            && !object.at("/metadata/finalizers").equals(old.at("/metadata/finalizers"));
    return !finalizing && !object.path("spec").equals(old.path("spec"));
  }

  private Findings validate(JsonNode request) {
    JsonNode object = request.path("object");
    JsonNode before = request.path("oldObject");
    String name = object.at("/metadata/name").asText();
    String kind = object.path("kind").asText("FlinkDeployment");
    try {
      return switch (kind) {
        case "FlinkSessionJob" -> sessionJob(name, before, object);
        case "FlinkStateSnapshot" -> snapshot(before, object);
        default -> deployment(name, before, object);
      };
    } catch (JsonProcessingException e) {
      // Jackson's own message speaks of Java types, and quotes a value that may be a secret.
      String path = path(e);
      return error(
          path,
          "has the wrong type or is out of range; see `kubectl explain %s.flink.baton.dev.%s`"
              .formatted(kind.toLowerCase(Locale.ROOT) + "s", path.replaceAll("\\[\\d+]", "")));
    }
  }

  private static Findings error(String path, String advice) {
    return new Findings(List.of(new Finding(path, null, advice)), List.of());
  }

  private Findings deployment(String name, JsonNode before, JsonNode object)
      throws JsonProcessingException {
    FlinkDeploymentSpec spec = spec(object, FlinkDeploymentSpec.class);
    return readableSpec(before, FlinkDeploymentSpec.class)
        .map(old -> Validator.validateChange(name, old, spec, defaults))
        .orElseGet(() -> Validator.validate(name, spec, defaults));
  }

  /** A job may be applied before its session, so the rules that need both are the operator's. */
  private Findings sessionJob(String name, JsonNode before, JsonNode object)
      throws JsonProcessingException {
    FlinkSessionJobSpec spec = spec(object, FlinkSessionJobSpec.class);
    return readableSpec(before, FlinkSessionJobSpec.class)
        .map(old -> Validator.validateSessionJobChange(name, old, spec, null, defaults))
        .orElseGet(() -> Validator.validateSessionJob(name, spec, null, defaults));
  }

  private static Findings snapshot(JsonNode before, JsonNode object)
      throws JsonProcessingException {
    FlinkStateSnapshotSpec spec = spec(object, FlinkStateSnapshotSpec.class);
    return readableSpec(before, FlinkStateSnapshotSpec.class)
        .map(old -> SnapshotValidator.validateChange(old, spec))
        .orElseGet(() -> SnapshotValidator.validate(spec));
  }

  /** An old spec that cannot be read must not keep a good one from replacing it. */
  private static <S> Optional<S> readableSpec(JsonNode object, Class<S> type) {
    try {
      return object.isObject() ? Optional.of(spec(object, type)) : Optional.empty();
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  private static <S> S spec(JsonNode object, Class<S> type) throws JsonProcessingException {
    JsonNode spec = object.hasNonNull("spec") ? object.get("spec") : JSON.createObjectNode();
    return JSON.treeToValue(spec, type);
  }

  private static String path(JsonProcessingException e) {
    StringBuilder path = new StringBuilder("spec");
    if (e instanceof JsonMappingException mapping) {
      for (JsonMappingException.Reference step : mapping.getPath()) {
        String field = step.getFieldName();
        path.append(field == null ? "[" + step.getIndex() + "]" : "." + field);
      }
    }
    return path.toString();
  }
}
