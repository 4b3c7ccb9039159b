package dev.baton.operator.remote;

import java.net.http.HttpClient;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Several equal HTTP clients, each for a share of the pods. Java's client walks through all its
 * idle connections for every call, so with one client the cost would grow with the square of the
 * number of jobs.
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
