package dev.baton.submitter.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.submitter.report.Causes;
import dev.baton.submitter.report.Problem;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.Base64;
import java.util.Map;
import org.apache.flink.core.fs.Path;

/**
 * Fetches the job's jar and other artifacts into the submitter's pod.
 *
 * <p>It uses that pod's network, trust store and file-system plugins. It follows redirects, except
 * from https to http. Credentials in the address, and the headers, go only to the server that the
 * address names.
 */
final class Download {

  private static final int MAX_REDIRECTS = 10;
  private static final int CONNECT_TIMEOUT_MILLIS = 20_000;
  private static final int READ_TIMEOUT_MILLIS = 60_000;

  private Download() {}

  static File jar(String address, Map<String, String> headers, String field) throws IOException {
    File jar = Files.createTempFile("baton-job-", ".jar").toFile();
    fetch(address, headers, jar, field);
    return jar;
  }

  /**
   * @param field the field or option that has the address
   */
  static void fetch(String address, Map<String, String> headers, File target, String field)
      throws IOException {
    try {
      if (address.matches("(?is)https?:.*")) {
        overHttp(new URI(address.replace(" ", "%20")), headers, target);
      } else {
        Path path = new Path(address);
        copy(path.getFileSystem().open(path), target);
      }
    } catch (IOException | URISyntaxException | IllegalArgumentException e) {
      // A signature or a password may be part of the address, and so of the exception's text.
      String cause = Causes.describe(e).replace(address, shown(address));
      throw new Problem(
          "Nothing can be fetched from "
              + shown(address)
              + ": "
              + shown(cause)
              + ". Check "
              + field
              + ".");
    }
  }

  private static String shown(String text) {
    return text.replaceAll("://[^/\\s]*@", "://").replaceAll("\\?\\S*", "");
  }

  private static void overHttp(URI first, Map<String, String> headers, File target)
      throws IOException, URISyntaxException {
    URL origin = first.toURL();
    URL url = origin;
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      HttpURLConnection connection = (HttpURLConnection) url.openConnection();
      try {
        connection.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
        connection.setReadTimeout(READ_TIMEOUT_MILLIS);
        connection.setInstanceFollowRedirects(false);
        if (sameServer(origin, url)) {
          if (first.getUserInfo() != null) {
            connection.setRequestProperty(
                "Authorization",
                "Basic " + Base64.getEncoder().encodeToString(first.getUserInfo().getBytes(UTF_8)));
          }
          headers.forEach(connection::setRequestProperty);
        }
        int status = connection.getResponseCode();
        String location = connection.getHeaderField("Location");
        if (status == HttpURLConnection.HTTP_OK) {
          long length = connection.getContentLengthLong();
          copy(connection.getInputStream(), target);
          if (length >= 0 && target.length() != length) {
            throw new Problem("it ended after " + target.length() + " of " + length + " bytes");
          }
          return;
        }
        if (status / 100 != 3 || location == null) {
          throw new Problem("the server answered " + status);
        }
        URL next = new URL(url, location);
        if (!next.getProtocol().equals("https") && !next.getProtocol().equals(url.getProtocol())) {
          throw new Problem(
              "the server redirects to " + next.getProtocol() + ", which is less safe");
        }
        url = next;
      } finally {
        connection.disconnect();
      }
    }
    throw new Problem("the server keeps redirecting");
  }

  private static boolean sameServer(URL a, URL b) {
    return a.getProtocol().equals(b.getProtocol())
        && a.getHost().equalsIgnoreCase(b.getHost())
        && a.getPort() == b.getPort();
  }

  private static void copy(InputStream source, File target) throws IOException {
    try (InputStream in = source) {
      Files.copy(in, target.toPath(), StandardCopyOption.REPLACE_EXISTING);
    }
  }
}
