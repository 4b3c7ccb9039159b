package dev.baton.cli.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.Credentials;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.OptionCatalog;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.Role;
import dev.baton.api.validation.Validator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The options that a job gets from outside its manifest: from the old operator, or from its image.
 *
 * @param origin where they were read, for the user
 * @param notes what could not be read
 */
public record OldDefaults(FlinkOptions options, String origin, List<String> notes) {
  /** What Flink's REST API shows for a value whose name looks secret. */
  private static final String MASK = "******";

  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)\\.sas\\.|authorization|(?<!config-)key$|pass$|pwd|passphrase");
  private static final Pattern SECRET_VALUE =
      Pattern.compile("(?i)(passw|secret|token|key|sig)\\w*\\s*=|https?://[^/\\s]+@");

  /**
   * Baton must know these options, or needs them to start a JVM, so they cannot come from a Secret.
   */
  private static final Pattern NEVER_FROM_SECRET =
      Pattern.compile("(env|kubernetes|containerized)\\..*");

  /** With these values, the options say what Baton does anyway. */
  private static final Map<String, String> SAME =
      Map.of(
          OptionKeys.SLOTS,
          "1",
          OptionKeys.PARALLELISM,
          "1",
          OptionKeys.CLAIM_MODE,
          "NO_CLAIM",
          "rest.port",
          "8081",
          "web.cancel.enable",
          "false",
          "kubernetes.rest-service.exposed.type",
          "ClusterIP");

  public static OldDefaults unknown(List<String> notes) {
    return new OldDefaults(FlinkOptions.of(), "", notes);
  }

  /** Combines two sets of defaults. Where both set an option, this one wins. */
  public OldDefaults over(OldDefaults other) {
    if (origin.isEmpty()) {
      return new OldDefaults(other.options, other.origin, bothNotes(other));
    }
    return new OldDefaults(
        FlinkOptions.of(tree(other.options.asMap()), tree(options.asMap())),
        other.origin.isEmpty() ? origin : origin + " and " + other.origin,
        bothNotes(other));
  }

  private List<String> bothNotes(OldDefaults other) {
    return Stream.concat(notes.stream(), other.notes.stream()).toList();
  }

  public static ObjectNode tree(Map<String, String> options) {
    ObjectNode tree = JsonNodeFactory.instance.objectNode();
    options.forEach(tree::put);
    return tree;
  }

  /**
   * Returns the names of the defaults that make a difference under Baton, and that the given
   * options lack.
   */
  public List<String> missingFrom(FlinkOptions own) {
    return options.asMap().entrySet().stream()
        .filter(option -> own.get(option.getKey()).isEmpty())
        .filter(option -> !option.getValue().equalsIgnoreCase(SAME.get(option.getKey())))
        .map(Map.Entry::getKey)
        // Baton allows none of its own options to be empty, so the empty value finds them all.
        .filter(option -> !Validator.overrules(option, ""))
        .toList();
  }

  /** Adds the defaults to the source's own options, so that every rule sees them. */
  void fillIn(ConversionDraft draft, String pointer, String name, boolean hasCluster) {
    notes.forEach(draft::note);
    FlinkOptions own = FlinkOptions.of(draft.peek(pointer));
    List<String> written = new ArrayList<>();
    for (String option : missingFrom(own)) {
      String value = options.get(option).orElseThrow();
      if (isOverriddenByField(draft, option)) {
        continue;
      }
      if (!isSecret(option, value)) {
        draft.addToSource(pointer, option, value);
        written.add(option);
      } else if (hasCluster && isText(option) && !NEVER_FROM_SECRET.matcher(option).matches()) {
        draft.takeFromNewSecret(option, name + "-flink-options");
      } else {
        draft.note(
            option
                + " is not carried from "
                + origin
                + ": its value may be secret. Set it yourself.");
      }
    }
    if (!written.isEmpty()) {
      draft.note("Written out from " + origin + ": " + String.join(", ", written) + ".");
    }
  }

  /** Whether a field of the spec overrides this option under the old operator. */
  private static boolean isOverriddenByField(ConversionDraft draft, String option) {
    for (Role role : Role.values()) {
      JsonNode block = draft.peek("/" + role.field());
      if (option.equals(role.memoryOption("process.size"))) {
        return names(block, "memory");
      }
      if (option.equals(role.kubernetesOption("cpu.amount"))) {
        return names(block, "cpu");
      }
      for (String resource : List.of("cpu", "memory")) {
        if (option.equals(role.kubernetesOption(resource + ".limit-factor"))) {
          return block.at("/resources/requests").has(resource)
              && block.at("/resources/limits").has(resource);
        }
      }
    }
    return switch (option) {
      case OptionKeys.PARALLELISM -> draft.peek("/job").isObject();
      case "kubernetes.service-account" -> draft.peek("/serviceAccount").isTextual();
      case "kubernetes.container.image", "kubernetes.container.image.ref" ->
          draft.peek("/image").isTextual();
      case "kubernetes.container.image.pull-policy" -> draft.peek("/imagePullPolicy").isTextual();
      case "pipeline.classpaths" ->
          draft.peek("/mode").asText().equals("standalone")
              && draft.peek("/job/jarURI").isTextual();
      default -> false;
    };
  }

  private static boolean names(JsonNode role, String resource) {
    return Stream.of("/resource", "/resources/requests", "/resources/limits")
        .anyMatch(amounts -> role.at(amounts).has(resource));
  }

  private static boolean isSecret(String option, String value) {
    return value.equals(MASK)
        || (isText(option)
            && (Credentials.isSecretName(option)
                || !Credentials.in(FlinkOptions.of(tree(Map.of(option, value)))).isEmpty()
                || Credentials.holdsUrlPassword(value)
                || (SECRET_NAME.matcher(option).find() && !option.equals("s3.entropy.key"))
                || SECRET_VALUE.matcher(value).find()));
  }

  private static boolean isText(String option) {
    return OptionCatalog.find(option).map(entry -> entry.type().equals("text")).orElse(true);
  }
}
