package dev.baton.operator.reconcile;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.std.StringDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.baton.api.snapshot.FlinkStateSnapshotSpec;
import dev.baton.api.snapshot.FlinkStateSnapshotStatus;
import dev.baton.api.snapshot.SnapshotState;
import dev.baton.api.spec.DepthLimitedJson;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.FlinkSessionJobSpec;
import dev.baton.api.spec.PlainJson;
import dev.baton.api.status.FlinkDeploymentStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads whatever the API server admits. One resource that failed to parse would end the informer,
 * and with it the operator for everyone.
 */
public final class LenientReading {
  /**
   * Stands for a status that this release cannot read. No real one has that generation.
   *
   * <p>Such a resource is left alone, with a line in the log. It can be deleted, but that takes no
   * savepoint, since nothing is known of its job.
   */
  static final FlinkDeploymentStatus UNREADABLE_STATUS = FlinkDeploymentStatus.blank(-2);

  private static final KubernetesSerialization STRICT = PlainJson.SHARED;

  private LenientReading() {}

  public static KubernetesSerialization serialization() {
    ObjectMapper mapper = DepthLimitedJson.mapper();
    mapper.addMixIn(ObjectMeta.class, WithoutManagedFields.class);
    mapper.registerModule(
        new SimpleModule()
            .addDeserializer(String.class, new InternedStrings())
            .addDeserializer(
                FlinkDeploymentSpec.class, new OrDefault<>(FlinkDeploymentSpec.class, null))
            .addDeserializer(
                FlinkSessionJobSpec.class, new OrDefault<>(FlinkSessionJobSpec.class, null))
            .addDeserializer(
                FlinkStateSnapshotSpec.class, new OrDefault<>(FlinkStateSnapshotSpec.class, null))
            .addDeserializer(
                FlinkStateSnapshotStatus.class,
                new OrDefault<>(
                    FlinkStateSnapshotStatus.class,
                    FlinkStateSnapshotStatus.NEW.givenUp(
                        SnapshotState.FAILED, "This release of Baton cannot read the status.")))
            .addDeserializer(
                FlinkDeploymentStatus.class,
                new OrDefault<>(FlinkDeploymentStatus.class, UNREADABLE_STATUS)));
    return new KubernetesSerialization(mapper, true);
  }

  /** They mirror the nesting of the spec, take much of the caches' memory, and are never read. */
  @JsonIgnoreProperties("managedFields")
  private interface WithoutManagedFields {}

  /**
   * Cached objects repeat their labels, scripts and options, and every submitter has the same jar.
   */
  private static final class InternedStrings extends StringDeserializer {
    private static final long serialVersionUID = 1;

    @Override
    public @Nullable String deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      String text = super.deserialize(parser, context);
      return text == null ? null : text.intern();
    }
  }

  private static final class OrDefault<T> extends JsonDeserializer<T> {
    private final Class<T> type;
    private final @Nullable T otherwise;

    OrDefault(Class<T> type, @Nullable T otherwise) {
      this.type = type;
      this.otherwise = otherwise;
    }

    @Override
    public @Nullable T deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      JsonNode tree = context.readTree(parser);

      try {
        return STRICT.convertValue(tree, type);
      } catch (IllegalArgumentException unreadable) {
        return otherwise;
      }
    }
  }
}
