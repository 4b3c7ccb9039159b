package dev.baton.api.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the file that a {@code jarURI} names inside the pods. */
public final class JarPaths {
  private static final Pattern LOCAL = Pattern.compile("(?i:local|file):(?://)?(/[^/].*)");

  private JarPaths() {}

  /** Empty for a jar that would have to be downloaded, and for a relative path. */
  public static Optional<String> parse(String jarUri) {
    if (jarUri.startsWith("/")) {
      return Optional.of(jarUri);
    }
    Matcher local = LOCAL.matcher(jarUri);
    return local.matches() ? Optional.of(decoded(local.group(1))) : Optional.empty();
  }

  /** A URI writes a space as %20, and people write it as it is. */
  private static String decoded(String path) {
    try {
      URI uri = new URI(path);
      return path.equals(uri.getRawPath()) ? uri.getPath() : path;
    } catch (URISyntaxException notEncoded) {
      return path;
    }
  }
}
