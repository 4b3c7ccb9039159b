package dev.baton.api.config;

import java.util.List;

/** Flink options that were renamed. Every supported version of Flink reads all the names here. */
public final class Spellings {
  private Spellings() {}

  /** The newest name of an option; the name itself if it was never renamed. */
  public static String newest(String key) {
    return OptionCatalog.find(key).map(OptionCatalog.Entry::key).orElse(key);
  }

  /** The former names of an option, sorted. */
  public static List<String> older(String key) {
    return OptionCatalog.find(key).map(OptionCatalog.Entry::formerKeys).orElse(List.of());
  }
}
