package dev.baton.webhook;

import java.nio.file.Path;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;

/**
 * The webhook's settings, which the chart passes as environment variables.
 *
 * @param name of both the Service and the ValidatingWebhookConfiguration
 * @param lifetime of the certificates to make; empty when cert-manager fills the Secret
 */
record Settings(
    String namespace,
    String name,
    int port,
    String secret,
    Optional<Duration> lifetime,
    Path defaultsFile) {

  static Settings from(Map<String, String> environment) {
    return new Settings(
        required(environment, "BATON_NAMESPACE"),
        required(environment, "BATON_WEBHOOK_NAME"),
        Integer.parseInt(required(environment, "BATON_WEBHOOK_PORT")),
        required(environment, "BATON_CERTIFICATE_SECRET"),
        Optional.ofNullable(environment.get("BATON_CERTIFICATE_LIFETIME")).map(Settings::lifetime),
        Path.of(required(environment, "BATON_DEFAULTS_FILE")));
  }

  private static String required(Map<String, String> environment, String variable) {
    String value = environment.get(variable);
    if (value == null || value.isBlank()) {
      throw new IllegalArgumentException("The environment variable " + variable + " must be set");
    }
    return value;
  }

  private static Duration lifetime(String text) {
    try {
      return Duration.parse("PT" + text);
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          "BATON_CERTIFICATE_LIFETIME = " + text + ": write it as 90s, 30m or 2160h", e);
    }
  }
}
