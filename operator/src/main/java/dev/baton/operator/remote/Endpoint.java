package dev.baton.operator.remote;

import java.net.URI;

/** A pod's port. Pods are reached by address, so no call waits for DNS. */
public record Endpoint(String address, int port) {
  URI resolve(String path) {
    String host = address.contains(":") ? "[" + address + "]" : address;
    return URI.create("http://" + host + ":" + port + path);
  }
}
