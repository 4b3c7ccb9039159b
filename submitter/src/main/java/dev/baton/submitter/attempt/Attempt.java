package dev.baton.submitter.attempt;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** The contents of attempt.json. */
public final class Attempt {
  private static final int FORMAT = 1;

  private final String namespace;
  private final String name;
  private final String uid;
  private final int number;
  private final String jobId;
  private final @Nullable String jar;
  private final @Nullable String entryClass;
  private final List<String> args;
  private final String tokenSha256;
  private final int port;
  private final String restAddress;
  private final int restPort;

  private Attempt(JsonNode json) {
    namespace = Json.text(json, "namespace");
    name = Json.text(json, "name");
    uid = Json.text(json, "uid");
    number = Json.integer(json, "number");
    jobId = Json.text(json, "jobId");
    jar = Json.optionalText(json, "jar");
    entryClass = Json.optionalText(json, "entryClass");
    List<String> arguments = new ArrayList<>();
    json.path("args").forEach(argument -> arguments.add(argument.asText()));
    args = Collections.unmodifiableList(arguments);
    tokenSha256 = Json.text(json, "tokenSha256");
    port = Json.integer(json, "port");
    restAddress = Json.text(json, "restAddress");
    restPort = Json.integer(json, "restPort");
  }

  public static Attempt parse(JsonNode json) {
    if (Json.integer(json, "format") != FORMAT) {
      throw new IllegalArgumentException("This submitter reads only attempts of format " + FORMAT);
    }
    return new Attempt(json);
  }

  public String namespace() {
    return namespace;
  }

  public String name() {
    return name;
  }

  public String uid() {
    return uid;
  }

  public int number() {
    return number;
  }

  public String jobId() {
    return jobId;
  }

  public @Nullable String jar() {
    return jar;
  }

  public @Nullable String entryClass() {
    return entryClass;
  }

  public List<String> args() {
    return args;
  }

  public String tokenSha256() {
    return tokenSha256;
  }

  public int port() {
    return port;
  }

  public String restAddress() {
    return restAddress;
  }

  public int restPort() {
    return restPort;
  }
}
