package dev.baton.api.validation;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds what is wrong with a path or a URI. Any scheme may be right, since a plugin can add one.
 */
final class Locations {
  private static final Pattern FORM =
      Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]+):(?://([^/]*))?(/.*)?");
  private static final Pattern SERVER =
      Pattern.compile("(?:.*@)?(?:[\\w.-]+|\\[[\\w:.%]+\\])(?::([0-9]{1,5}))?(?:\\?.*)?");
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private static final List<String> IN_THE_POD = List.of("local", "file");
  private static final List<String> WEB = List.of("https", "http");
  private static final Set<String> WITH_BUCKETS =
      Set.of("s3", "s3a", "s3n", "s3p", "gs", "oss", "abfs", "abfss", "wasb", "wasbs");

  private Locations() {}

  /** For a file that the submitter reads, from its pod, a web server or a file system. */
  static Optional<String> ofFile(String text) {
    return ofAny(text)
        .or(
            () ->
                problemIf(
                    text.endsWith("/") && !WEB.contains(scheme(text)),
                    "names a directory; add the name of the file"));
  }

  /** For a directory or a snapshot, which only Flink's file systems can hold. */
  static Optional<String> ofStorage(String text) {
    String scheme = scheme(text);
    if (scheme.equals("local") || WEB.contains(scheme)) {
      return Optional.of(
          "has the scheme "
              + scheme
              + ", which is none of Flink's file systems; write it like s3://bucket/state, or file:///state for a mounted volume");
    }
    return ofAny(text);
  }

  static Optional<String> ofAny(String text) {
    if (INVISIBLE.matcher(text).find() || !text.equals(text.strip())) {
      return Optional.of(
          "has a line break, an invisible character, or a space at one end; remove it");
    }
    if (Stream.of(text.split("/", -1)).anyMatch(name -> !name.isEmpty() && name.isBlank())) {
      return Optional.of("has nothing but a space between two slashes; remove it");
    }
    if (text.startsWith("/")) {
      return problemIf(
          text.startsWith("//"), "starts with two slashes; write one, or put a scheme before them");
    }
    Matcher parts = FORM.matcher(text);
    if (!parts.matches() || (parts.group(2) == null && parts.group(3) == null)) {
      return Optional.of(
          "is neither a full path nor a URI; write it like /directory/name or s3://bucket/name");
    }
    return ofUri(text, scheme(text), Optional.ofNullable(parts.group(2)).orElse(""));
  }

  private static Optional<String> ofUri(String text, String scheme, String host) {
    if (IN_THE_POD.contains(scheme)) {
      return problemIf(
          !host.isEmpty(),
          "takes its first directory for a host name; write three slashes after " + scheme + ":");
    }
    if (WEB.contains(scheme)) {
      return problemIf(
          !isServer(host) || !parses(text),
          "is not a web address; write it like https://host:443/directory/name, with special characters percent-encoded");
    }
    if (host.isEmpty() && WITH_BUCKETS.contains(scheme)) {
      return Optional.of("names no bucket; write it like " + scheme + "://bucket/name");
    }
    if (host.chars().anyMatch(Character::isWhitespace)) {
      return Optional.of("has a space in the name of its host or bucket; remove it");
    }
    return Misspellings.among(IN_THE_POD, scheme)
        .or(() -> Misspellings.among(WEB, scheme))
        .map(meant -> "has an unknown scheme; did you mean " + meant + "?");
  }

  private static boolean isServer(String host) {
    Matcher server = SERVER.matcher(host);
    return server.matches()
        && (server.group(1) == null || Integer.parseInt(server.group(1)) <= 65535);
  }

  /** The submitter encodes spaces, and nothing else. */
  private static boolean parses(String address) {
    try {
      return new URI(address.replace(" ", "%20")).isAbsolute();
    } catch (URISyntaxException malformed) {
      return false;
    }
  }

  private static String scheme(String text) {
    return text.substring(0, Math.max(0, text.indexOf(':'))).toLowerCase(Locale.ROOT);
  }

  private static Optional<String> problemIf(boolean wrong, String advice) {
    return wrong ? Optional.of(advice) : Optional.empty();
  }
}
