package dev.baton.api.validation;

import org.jspecify.annotations.Nullable;

/**
 * One problem in a spec.
 *
 * @param path the field, such as {@code spec.job.jarURI}
 * @param value its value as it may be shown; null when it is missing or may be a secret
 * @param advice what is wrong, and the fix
 */
public record Finding(String path, @Nullable String value, String advice) {
  @Override
  public String toString() {
    return path + (value == null ? "" : " = " + value) + ": " + advice;
  }
}
