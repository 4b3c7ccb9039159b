package dev.baton.api.config;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Recognises options and URLs that hold credentials. */
public final class Credentials {
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "password|passwd|secret|account\\.key|api[-._]?key|private[-._]?key|service-key|auth-params|basic-auth|jaas\\.config|token$");
  private static final Pattern REFERENCE_NAME =
      Pattern.compile("^kubernetes\\.|[-._](file|path|name|provider|class|type|enabled)$");
  private static final Pattern URL_PASSWORD =
      Pattern.compile("://[^/:@\\s]{0,256}:([^/@\\s]{1,256})@");

  /**
   * Options with these names are too often harmless for a warning, but masking their values costs
   * nothing.
   */
  private static final Pattern SUSPECT_NAME =
      Pattern.compile("token|credential|access.key|jaas|http.header");

  /** A shorter value, such as "true", would only garble the text that it is masked in. */
  private static final int SHORTEST_MASKED = 6;

  private Credentials() {}

  public static boolean isSecretName(String key) {
    String name = key.toLowerCase(Locale.ROOT);
    return SECRET_NAME.matcher(name).find() && !REFERENCE_NAME.matcher(name).find();
  }

  /**
   * The values to mask in what a job's processes report, the longest first, since one may contain
   * another.
   */
  public static List<String> in(FlinkOptions options) {
    Set<String> values = new TreeSet<>();
    options
        .asMap()
        .forEach(
            (key, value) -> {
              String name = key.toLowerCase(Locale.ROOT);
              if (isSecretName(key)
                  || (SUSPECT_NAME.matcher(name).find() && !REFERENCE_NAME.matcher(name).find())) {
                values.add(value);
              }
              URL_PASSWORD.matcher(value).results().forEach(url -> values.add(url.group(1)));
            });
    values.addAll(OptionMaps.of(options, OptionKeys.ARTIFACT_HEADERS).values());
    values.addAll(OptionMaps.of(options, OptionKeys.ARTIFACT_LIST_HEADERS).values());
    return values.stream()
        .filter(value -> value.length() >= SHORTEST_MASKED)
        .sorted(Comparator.comparing(String::length).reversed())
        .toList();
  }

  public static boolean holdsUrlPassword(String value) {
    return URL_PASSWORD.matcher(value).find();
  }

  /** Hides a URL's user, password and query, where signatures and tokens go. */
  public static String redact(String text) {
    int authority = text.indexOf("://") + 3;
    if (authority < 3) {
      return text;
    }
    int at = text.lastIndexOf('@');
    String rest = at < authority ? text.substring(authority) : "***" + text.substring(at);
    int query = rest.indexOf('?');
    return text.substring(0, authority) + (query < 0 ? rest : rest.substring(0, query) + "?***");
  }
}
