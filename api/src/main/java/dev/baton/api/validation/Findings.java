package dev.baton.api.validation;

import java.util.List;

/** What validation found. Errors refuse the spec; warnings let it through. */
public record Findings(List<Finding> errors, List<Finding> warnings) {
  public Findings {
    errors = List.copyOf(errors);
    warnings = List.copyOf(warnings);
  }
}
