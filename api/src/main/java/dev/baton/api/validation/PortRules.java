package dev.baton.api.validation;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Checks Flink's ports. Services and probes name them, so each must be one fixed number. */
final class PortRules {
  static final SortedMap<String, Integer> DEFAULTS =
      Collections.unmodifiableSortedMap(
          new TreeMap<>(
              Map.of(
                  "rest.port",
                  8081,
                  "jobmanager.rpc.port",
                  6123,
                  "blob.server.port",
                  6124,
                  "taskmanager.rpc.port",
                  6122,
                  "taskmanager.data.port",
                  6121)));

  private PortRules() {}

  static void check(ResolvedSpec resolved, FindingCollector findings) {
    Map<Integer, String> taken = new HashMap<>();
    DEFAULTS.forEach(
        (key, standard) -> {
          if (resolved.options.get(key).isEmpty()) {
            taken.put(standard, key);
          }
        });
    for (String key : DEFAULTS.keySet()) {
      String value = resolved.options.get(key).orElse(null);
      if (value == null || OptionTypes.problem(resolved, key).isPresent()) {
        continue;
      }
      int port = value.matches("[1-9][0-9]{0,4}") ? Integer.parseInt(value) : 0;
      if (port < 1 || port > 65535) {
        findings.error(
            resolved.pathOf(key),
            value,
            "must be one port from 1 to 65535, not a range or 0; remove the option to get "
                + DEFAULTS.get(key));
      } else if (taken.putIfAbsent(port, key) != null) {
        findings.error(
            resolved.pathOf(key),
            value,
            "is already the port of " + taken.get(port) + "; choose another");
      }
    }
  }
}
