package dev.baton.api.validation;

import dev.baton.api.config.IngressAddress;
import dev.baton.api.spec.DisruptionBudgetSpec;
import dev.baton.api.spec.IngressSpec;
import dev.baton.api.spec.IngressTls;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Checks the Ingress and the PodDisruptionBudget. */
final class ExposureRules {

  private ExposureRules() {}

  static void check(String name, ResolvedSpec resolved, FindingCollector findings) {
    if (resolved.spec.ingress() != null) {
      ingress(name, resolved.spec.ingress(), findings);
    }
    DisruptionBudgetSpec budget = resolved.spec.podDisruptionBudget();
    if (budget != null && budget.maxUnavailable() != null) {
      Object most = budget.maxUnavailable().getValue();
      if (!(most instanceof Integer count
          ? count > 0
          : String.valueOf(most).matches("([1-9][0-9]?|100)%"))) {
        findings.error(
            "spec.podDisruptionBudget.maxUnavailable",
            most,
            "use a number from 1, or a percentage such as 25%; with 0, no node could be drained");
      }
    }
  }

  private static void ingress(String name, IngressSpec ingress, FindingCollector findings) {
    String template = Objects.requireNonNullElse(ingress.template(), "");
    IngressAddress address =
        IngressAddress.of(template, "namespace", KubernetesNames.isDnsLabel(name) ? name : "name");
    boolean hostFits =
        address.host().isEmpty()
            ? !address.path().isEmpty()
            : KubernetesNames.isDnsSubdomain(address.host().replaceFirst("^\\*\\.", ""));
    if (!hostFits
        || address.path().contains("{{")
        || address.path().chars().anyMatch(c -> c <= ' ')) {
      findings.error(
          "spec.ingress.template",
          ingress.template(),
          "write host, host/path or /path, such as {{name}}.{{namespace}}.example.com, with the host in lower case");
    }
    String className = ingress.className();
    if (className != null && !className.isEmpty() && !KubernetesNames.isDnsSubdomain(className)) {
      findings.error(
          "spec.ingress.className",
          className,
          "is not the name of an IngressClass; use one such as nginx");
    }
    MetadataRules.labels("spec.ingress.labels", ingress.labels(), findings);
    MetadataRules.annotations("spec.ingress.annotations", ingress.annotations(), findings);
    List<IngressTls> certificates = Objects.requireNonNullElse(ingress.tls(), List.of());
    for (int i = 0; i < certificates.size(); i++) {
      IngressTls tls = certificates.get(i);
      if (tls == null
          || Stream.ofNullable(tls.hosts())
              .flatMap(List::stream)
              .anyMatch(
                  host ->
                      host == null
                          || !KubernetesNames.isDnsSubdomain(host.replaceFirst("^\\*\\.", "")))) {
        findings.error(
            "spec.ingress.tls[" + i + "].hosts",
            null,
            "must be host names in lower case; {{name}} and {{namespace}} are not replaced here");
      }
    }
  }
}
