package dev.baton.operator.remote;

import java.net.URI;

/** A pod's port. Pods are reached by address, so no call waits for DNS. */
public record Endpoint(String address, int port, boolean tls) {

  public Endpoint(String address, int port) {
    this(address, port, false);
  }

  URI resolve(String path) {
    String host = address.contains(":") ? "[" + address + "]" : address;
    return URI.create((tls ? "https://" : "http://") + host + ":" + port + path);
  }
}
