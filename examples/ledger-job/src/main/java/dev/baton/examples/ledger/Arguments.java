package dev.baton.examples.ledger;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** {@code --name value} pairs. Flink's ParameterTool changed its package between 1.20 and 2.0. */
public final class Arguments {
  private final Map<String, String> values = new HashMap<>();

  public Arguments(String[] args) {
    for (int i = 0; i < args.length; i += 2) {
      if (!args[i].startsWith("--") || i + 1 == args.length) {
        throw new IllegalArgumentException("expected --name value, but got '" + args[i] + "'");
      }
      values.put(args[i].substring(2), args[i + 1]);
    }
  }

  public Optional<String> find(String name) {
    return Optional.ofNullable(values.get(name));
  }

  public String get(String name) {
    return find(name).orElseThrow(() -> new IllegalArgumentException("--" + name + " is missing"));
  }
}
