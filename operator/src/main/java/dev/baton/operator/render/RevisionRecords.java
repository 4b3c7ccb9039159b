package dev.baton.operator.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.Defaults;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.PlainJson;
import dev.baton.operator.revision.Contents;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import io.fabric8.kubernetes.api.model.apps.ControllerRevisionBuilder;
import io.fabric8.kubernetes.api.model.runtime.RawExtension;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps revisions in ControllerRevisions. Running jobs recover and roll back from these, so every
 * format that was ever written stays readable.
 */
public final class RevisionRecords {
  private static final int FORMAT = 1;
  private static final String COMPRESSED_SCRIPT = "compressedScript";
  private static final KubernetesSerialization JSON = PlainJson.SHARED;

  private static final ObjectMapper TREES = new ObjectMapper();

  private RevisionRecords() {}

  /** The record of a revision. The ordinal orders the records of one resource, lowest first. */
  public static ControllerRevision write(Owner owner, Revision revision, long ordinal) {
    ObjectNode content = JsonNodeFactory.instance.objectNode();
    content.set("spec", JSON.convertValue(revision.spec(), JsonNode.class));
    content.set("defaults", JSON.convertValue(revision.defaults(), JsonNode.class));
    content.put("ofFirstRelease", revision.recordedByBaton01());
    if (!revision.contents().equals(Contents.NONE)) {
      content.set("contents", toJson(revision.contents()));
    }
    // Kubernetes refuses any patch, even the garbage collector's, unless the data comes out of Go's
    // JSON encoder byte for byte as it went in. Sorted keys and Base64 do.
    ObjectNode data = JsonNodeFactory.instance.objectNode();
    data.put("content", Base64.getEncoder().encodeToString(content.toString().getBytes(UTF_8)));
    data.put("format", FORMAT).put("id", revision.id());
    Map<String, String> labels = Labels.of(owner);
    labels.put(Labels.REVISION, revision.id());
    ControllerRevision record =
        new ControllerRevisionBuilder()
            .withNewMetadata()
            .withNamespace(owner.namespace())
            .withName(owner.revisionName(revision.id()))
            .withLabels(labels)
            .endMetadata()
            .withRevision(ordinal)
            .build();
    record.setData(new RawExtension(JSON.convertValue(data, Map.class)));
    return record;
  }

  /** Empty for a record that is damaged, or that a later Baton wrote in a later format. */
  public static Optional<Revision> read(ControllerRevision record) {
    try {
      JsonNode data = JSON.convertValue(record.getData(), JsonNode.class);
      if (data == null
          || data.path("format").intValue() != FORMAT
          || !data.path("id").isTextual()) {
        return Optional.empty();
      }
      JsonNode content = TREES.readTree(Base64.getDecoder().decode(data.path("content").asText()));
      if (!content.path("spec").isObject() || !content.path("defaults").isObject()) {
        return Optional.empty();
      }
      return Optional.of(
          new Revision(
              data.path("id").textValue(),
              JSON.convertValue(content.path("spec"), FlinkDeploymentSpec.class),
              JSON.convertValue(content.path("defaults"), Defaults.class),
              // Baton 0.1 did not write this field.
              content.path("ofFirstRelease").asBoolean(true),
              content.hasNonNull("contents") ? fromJson(content.get("contents")) : Contents.NONE));
    } catch (IllegalArgumentException | IOException damaged) {
      return Optional.empty();
    }
  }

  private static JsonNode toJson(Contents contents) {
    ObjectNode json = JSON.convertValue(contents, ObjectNode.class);
    String script = contents.script();
    return script != null && LongScripts.isLong(script)
        ? json.put(COMPRESSED_SCRIPT, LongScripts.compress(script)).without("script")
        : json;
  }

  private static Contents fromJson(JsonNode json) throws IOException {
    Contents contents = JSON.convertValue(json, Contents.class);
    return json.hasNonNull(COMPRESSED_SCRIPT)
        ? new Contents(LongScripts.expand(json.get(COMPRESSED_SCRIPT).asText()), contents.digests())
        : contents;
  }
}
