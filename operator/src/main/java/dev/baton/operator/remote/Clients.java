package dev.baton.operator.remote;

import java.net.http.HttpClient;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Equal clients that share out the peers. Java's client walks through all its idle connections for
 * every call, which for one client and a fleet costs the square of its size.
 */
final class Clients {
  private static final int COUNT = 8;

  private final HttpClient.Builder builder;
  private final Map<Integer, HttpClient> made = new ConcurrentHashMap<>();

  Clients(HttpClient.Builder builder) {
    this.builder = builder;
  }

  HttpClient of(Endpoint peer) {
    return made.computeIfAbsent(
        Math.floorMod(peer.address().hashCode(), COUNT), number -> builder.build());
  }
}
