package dev.baton.api.validation;

import dev.baton.api.config.OptionCatalog;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.Spellings;
import dev.baton.api.spec.SecretOption;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Checks the options whose values come from Secrets, and which the operator therefore never sees.
 */
final class SecretOptionRules {
  private static final Pattern SECRET_KEY = Pattern.compile("[-._a-zA-Z0-9]{1,253}");

  private static final Set<String> READ_BY_OPERATOR =
      Set.of(
          OptionKeys.CHECKPOINT_DIRECTORY,
          OptionKeys.SAVEPOINT_DIRECTORY,
          OptionKeys.CHECKPOINT_INTERVAL,
          OptionKeys.CHECKPOINT_TIMEOUT,
          OptionKeys.IGNORE_UNCLAIMED_STATE,
          OptionKeys.CLAIM_MODE,
          OptionKeys.STATE_BACKEND,
          OptionKeys.SLOTS,
          OptionKeys.PARALLELISM,
          OptionKeys.MAX_PARALLELISM,
          OptionKeys.PARALLELISM_OVERRIDES,
          OptionKeys.HEARTBEAT_TIMEOUT,
          OptionKeys.CANCELLATION_TIMEOUT,
          OptionKeys.SCHEDULER,
          OptionKeys.SCHEDULER_MODE,
          OptionKeys.HA_TYPE,
          OptionKeys.HA_DIRECTORY,
          OptionKeys.TLS,
          OptionKeys.REST_TLS,
          OptionKeys.REST_MUTUAL_TLS,
          "s3.entropy.key",
          "taskmanager.cpu.cores",
          "jobmanager.archive.fs.dir");
  private static final List<String> PREFIXES_READ_BY_OPERATOR =
      List.of("jobmanager.memory.", "taskmanager.memory.", "kubernetes.", "containerized.");

  private static final String MUST_BE_KNOWN =
      "cannot come from a Secret, because Baton must know its value and reads no Secrets; set it in spec.flinkConfiguration";

  private SecretOptionRules() {}

  static void check(ResolvedSpec resolved, FindingCollector findings) {
    List<SecretOption> entries =
        Objects.requireNonNullElse(resolved.spec.flinkConfigurationFrom(), List.of());
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < entries.size(); i++) {
      String path = "spec.flinkConfigurationFrom[" + i + "]";
      SecretOption entry = Objects.requireNonNullElse(entries.get(i), new SecretOption(null, null));
      String option = entry.option();
      if (option == null || !OptionRules.isKey(option)) {
        findings.error(
            path + ".option",
            null,
            "must name a Flink option, without spaces, such as s3.secret-key");
      } else {
        String key = Spellings.newest(option);
        refusal(resolved, key, seen)
            .ifPresentOrElse(
                advice -> findings.error(path + ".option", option, advice),
                () -> {
                  if (ExternalResourceRules.shapesPods(key)) {
                    findings.refuseIfNew(path + ".option", option, MUST_BE_KNOWN);
                  } else if (OptionCatalog.find(key).isEmpty()) {
                    OptionRules.unknown(key)
                        .ifPresent(advice -> findings.warn(path + ".option", option, advice));
                  }
                });
      }
      reference(
          path + ".secretKeyRef",
          "Secret",
          entry.secretKeyRef() == null ? null : entry.secretKeyRef().name(),
          entry.secretKeyRef() == null ? null : entry.secretKeyRef().key(),
          findings);
    }
  }

  /** Neither part is echoed: a malformed one may be the password, pasted in the wrong place. */
  static void reference(
      String path,
      String kind,
      @Nullable String name,
      @Nullable String key,
      FindingCollector findings) {
    if (name == null || !KubernetesNames.isDnsSubdomain(name)) {
      findings.error(
          path + ".name",
          null,
          "must name a " + kind + " in this namespace: lower-case letters, digits, '-' and '.'");
    }
    if (key == null
        || !SECRET_KEY.matcher(key).matches()
        || key.equals(".")
        || key.startsWith("..")) {
      findings.error(
          path + ".key",
          null,
          "must name a key of that " + kind + ": letters, digits, '-', '_' and '.'");
    }
  }

  private static Optional<String> refusal(ResolvedSpec resolved, String key, Set<String> seen) {
    if (OwnedOptions.find(key).isPresent()) {
      return OwnedOptions.find(key).map(OwnedOptions.Owned::advice);
    }
    if (READ_BY_OPERATOR.contains(key)
        || PortRules.DEFAULTS.containsKey(key)
        || PREFIXES_READ_BY_OPERATOR.stream().anyMatch(key::startsWith)) {
      return Optional.of(MUST_BE_KNOWN);
    }
    if (key.startsWith("env.")) {
      return Optional.of(
          "cannot come from a Secret, because it is needed to start the JVM; in JVM options, write $NAME for a variable that the pod template takes from a Secret");
    }
    if (!seen.add(key)) {
      return Optional.of("is listed twice; keep only one");
    }
    return resolved.setsItself(key)
        ? Optional.of("is also set as " + resolved.pathOf(key) + "; keep only one")
        : Optional.empty();
  }
}
