package dev.baton.operator.process;

import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import java.net.http.HttpClient;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/**
 * Offers the API server ChaCha20 before AES. The chart leaves Java's optimizing compiler off to
 * save memory, and without it AES-GCM takes almost half of a busy operator's processor time.
 */
final class ApiTransport extends JdkHttpClientFactory {
  @Override
  protected void additionalConfig(HttpClient.Builder builder) {
    try {
      SSLParameters parameters = SSLContext.getDefault().getDefaultSSLParameters();
      parameters.setCipherSuites(
          Stream.of(parameters.getCipherSuites())
              .sorted(Comparator.comparing(suite -> !suite.contains("CHACHA20")))
              .toArray(String[]::new));
      builder.sslParameters(parameters);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java has TLS", e);
    }
  }
}
