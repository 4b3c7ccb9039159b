package dev.baton.api.config;

import java.util.regex.Matcher;

/** The host and the path that an ingress template gives. Either may be empty. */
public record IngressAddress(String host, String path) {

  public static IngressAddress of(String template, String namespace, String name) {
    String address =
        template
            .strip()
            .replaceAll("(?i)\\{\\{name}}", Matcher.quoteReplacement(name))
            .replaceAll("(?i)\\{\\{namespace}}", Matcher.quoteReplacement(namespace))
            .replaceFirst("(?i)^https?://", "");
    int slash = address.contains("/") ? address.indexOf('/') : address.length();
    // An Ingress has no port of its own to give.
    return new IngressAddress(
        address.substring(0, slash).replaceFirst(":[0-9]+$", ""), address.substring(slash));
  }
}
