package dev.baton.api.validation;

import java.util.Locale;
import java.util.regex.Pattern;

/** Recognises options and URLs that hold credentials. */
final class Credentials {
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "password|passwd|secret|account\\.key|api[-._]?key|private[-._]?key|service-key|auth-params|basic-auth|jaas\\.config|token$");
  private static final Pattern REFERENCE_NAME =
      Pattern.compile("^kubernetes\\.|[-._](file|path|name|provider|class|type|enabled)$");
  private static final Pattern URL_PASSWORD =
      Pattern.compile("://[^/:@\\s]{0,256}:[^/@\\s]{1,256}@");

  private Credentials() {}

  static boolean isSecretName(String key) {
    String name = key.toLowerCase(Locale.ROOT);
    return SECRET_NAME.matcher(name).find() && !REFERENCE_NAME.matcher(name).find();
  }

  static boolean holdsUrlPassword(String value) {
    return URL_PASSWORD.matcher(value).find();
  }

  /** Hides a URL's user, password and query, where signatures and tokens go. */
  static String redact(String text) {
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
