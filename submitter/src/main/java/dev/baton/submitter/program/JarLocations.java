package dev.baton.submitter.program;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** Reads the addresses of jars, which users and Flink's own tools spell in many ways. */
public final class JarLocations {
  private JarLocations() {}

  /** The file in this pod that the address names, or null if it names another place. */
  public static @Nullable File localFile(String address) {
    Path path = new Path(address);
    String scheme = path.toUri().getScheme();
    if (scheme != null && !scheme.matches("(?i)file|local")) {
      return null;
    }
    File file = new File(path.getPath()).getAbsoluteFile();
    // Such a URL is written both with and without escapes.
    return !file.exists() && address.matches("[^ ]*%\\p{XDigit}{2}[^ ]*")
        ? new File(URI.create(address).getPath()).getAbsoluteFile()
        : file;
  }

  /**
   * Lists each entry once, however it is spelled. A TaskManager fails a job whose class path has an
   * entry twice.
   */
  public static List<URL> classPath(Collection<String> addresses) throws IOException {
    // They are compared as text, since URL.equals resolves host names.
    Map<String, URL> urls = new LinkedHashMap<>();
    for (String address : addresses) {
      File file = localFile(address);
      URL url = file == null ? new URL(address) : url(file, address.endsWith("/"));
      urls.putIfAbsent(url.toString(), url);
    }
    return new ArrayList<>(urls.values());
  }

  /**
   * A class loader recognises a directory by the URL's final slash, which File adds only if this
   * pod has the directory.
   */
  private static URL url(File file, boolean directory) throws IOException {
    String url = file.toURI().toString();
    return new URL(directory && !url.endsWith("/") ? url + "/" : url);
  }
}
