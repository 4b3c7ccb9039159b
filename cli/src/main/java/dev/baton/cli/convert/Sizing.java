package dev.baton.cli.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.ProcessMemory;
import dev.baton.api.config.Role;
import dev.baton.api.config.Sizes;
import dev.baton.cli.terminal.CommandFailure;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;

/**
 * Converts CPU and memory. The Spotify and Lyft operators give Flink a share of the container's
 * memory, whereas Baton gives it the whole request.
 */
final class Sizing {
  private static final Map<Role, Long> FLINKS_OWN_MEBIBYTES =
      Map.of(Role.JOB_MANAGER, 1600L, Role.TASK_MANAGER, 1728L);

  private Sizing() {}

  /** Returns a request or a limit, in bytes or cores. */
  static Optional<BigDecimal> amount(JsonNode resources, String bound, String name) {
    JsonNode quantity = resources.path(bound).path(name);
    try {
      return quantity.isValueNode() && !quantity.isNull()
          ? Optional.of(Quantity.parse(quantity.asText()).getNumericalAmount())
          : Optional.empty();
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new CommandFailure(
          "resources." + bound + "." + name + " is not a quantity; write it like 500m or 2Gi");
    }
  }

  /** Writes a role's resources with the process size as the request, and the limit as it was. */
  static void carry(ConversionDraft draft, Role role, ObjectNode resources, long processBytes) {
    long process = processBytes / Sizes.MEBIBYTE;
    FlinkOptions options = FlinkOptions.of(draft.spec().get("flinkConfiguration"));
    long least = new ProcessMemory(role, options).smallestThatFits().orElse(0L) / Sizes.MEBIBYTE;
    if (process < least) {
      long raised = Math.max(least, FLINKS_OWN_MEBIBYTES.getOrDefault(role, least));
      draft.note(
          "spec."
              + role.field()
              + " gets "
              + raised
              + "Mi: the "
              + process
              + "Mi that its process had are too little for a supported Flink.");
      process = raised;
    }
    long limit =
        amount(resources, "limits", "memory")
                .or(() -> amount(resources, "requests", "memory"))
                .orElse(BigDecimal.ZERO)
                .longValue()
            / Sizes.MEBIBYTE;
    if (amount(resources, "limits", "cpu").isEmpty()
        || amount(resources, "limits", "memory").isEmpty()) {
      draft.note(
          "spec."
              + role.field()
              + " had no limit on its CPU or memory. Baton always sets one: the request, unless you raise it.");
    }
    resources.withObject("/requests").put("memory", process + "Mi");
    resources.withObject("/limits").put("memory", Math.max(process, limit) + "Mi");
    draft.set("/" + role.field() + "/resources", resources);
  }

  static ObjectNode resources(JsonNode given, String otherwise) {
    return given instanceof ObjectNode object && !object.isEmpty()
        ? object
        : new KubernetesSerialization().unmarshal(otherwise, ObjectNode.class);
  }
}
