package dev.baton.operator.remote;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/** A pod's port. Pods are reached by address, so no call waits for DNS. */
public record Endpoint(String address, int port, boolean tls, @Nullable String clusterToken) {
  public Endpoint(String address, int port) {
    this(address, port, false, null);
  }

  /** Without the token. */
  @Override
  public String toString() {
    return address + ":" + port;
  }

  URI resolve(String path) {
    String host = address.contains(":") ? "[" + address + "]" : address;
    return URI.create((tls ? "https://" : "http://") + host + ":" + port + path);
  }
}
