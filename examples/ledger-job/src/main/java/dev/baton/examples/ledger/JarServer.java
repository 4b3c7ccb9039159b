package dev.baton.examples.ledger;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;

/** Stands in for an artifact repository: serves this jar over HTTPS, with the JVM's key store. */
public final class JarServer {

  private static final int PORT = 8443;

  private JarServer() {}

  public static void main(String[] args) throws Exception {
    byte[] jar =
        Files.readAllBytes(
            Path.of(JarServer.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
    HttpsServer server = HttpsServer.create(new InetSocketAddress(PORT), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(SSLContext.getDefault()));
    server.createContext(
        "/ledger-job.jar",
        exchange -> {
          exchange.sendResponseHeaders(200, jar.length);
          exchange.getResponseBody().write(jar);
          exchange.close();
        });
    server.start();
  }
}
