package dev.baton.bench.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.baton.operator.render.SubmitterManifests;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Answers for every JobManager and submitter. Each pod has a loopback address of its own. */
final class StandInFlink {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  private static final Pattern TRIGGER =
      Pattern.compile("/jobs/\\w+/(?:savepoints|checkpoints)/(\\w+)");

  /** One cluster's JobManager, and the one job that it is given. */
  static final class JobManager {
    volatile @Nullable String jobId;
    volatile String state = "RUNNING";
    volatile String taskManager = "";
    volatile boolean hangs;
    volatile boolean crawls;
    volatile Instant polledAt = Instant.MIN;
    final Map<String, String> savepoints = new ConcurrentHashMap<>();
  }

  private record Submitter(String jobId, JobManager jobManager, ObjectNode gate) {}

  private final Map<String, JobManager> jobManagers = new ConcurrentHashMap<>();
  private final Map<String, Submitter> submitters = new ConcurrentHashMap<>();
  private final ObjectMapper mapper = new ObjectMapper();

  /** The benchmark has a network of its own, with nothing in it but loopback. */
  void serve() throws IOException {
    System.setProperty("sun.net.httpserver.maxIdleConnections", "20000");
    System.setProperty("sun.net.httpserver.nodelay", "true");
    // Closes the connections that a hanging JobManager has left.
    System.setProperty("sun.net.httpserver.maxRspTime", "15");
    for (int port : List.of(8081, SubmitterManifests.PORT)) {
      HttpServer server = HttpServer.create(new InetSocketAddress(port), 4096);
      server.createContext("/", port == 8081 ? this::answerAsJobManager : this::answerAsSubmitter);
      server.start();
    }
  }

  void addJobManager(String address, JobManager jobManager) {
    jobManagers.put(address, jobManager);
  }

  void addSubmitter(String address, String pod, String jobId, JobManager jobManager) {
    ObjectNode gate =
        JSON.objectNode().put("pod", pod).put("phase", "HOLDING").put("warmUp", "NONE");
    gate.putArray("warnings");
    gate.putArray("answers");
    gate.putObject("graph")
        .put("streaming", true)
        .put("periodicCheckpoints", true)
        .put("checkpointTimeoutMillis", 600_000)
        .put("slots", 2)
        .put("fullSlots", 2)
        .put("checkpointDirectory", "file:///flink-data/checkpoints/" + jobId)
        .put("stopDirectory", "file:///flink-data/savepoints/baton-" + jobId)
        .put("name", "job");
    submitters.put(address, new Submitter(jobId, jobManager, gate));
  }

  void remove(String address) {
    jobManagers.remove(address);
    submitters.remove(address);
  }

  private void answerAsSubmitter(HttpExchange exchange) throws IOException {
    Submitter submitter = submitters.get(address(exchange));
    if (submitter == null) {
      reply(exchange, 503, "{}");
      return;
    }
    JsonNode request = mapper.readTree(exchange.getRequestBody());
    ObjectNode gate = submitter.gate();
    switch (exchange.getRequestURI().getPath()) {
      case "/v1/warm-up" -> gate.put("warmUp", "DONE");
      case "/v1/release" -> {
        gate.put("phase", "SUBMITTED").put("mainEnded", true);
        submitter.jobManager().jobId = submitter.jobId();
      }
      case "/v1/search" -> {
        ObjectNode answer =
            gate.withArray("/answers").addObject().put("id", request.path("id").asText());
        answer.putArray("unmatched");
        answer.putArray("conflicts");
        boolean own = request.has("run");
        if (own || request.hasNonNull("otherwise")) {
          answer
              .putObject("snapshot")
              .put(
                  "path",
                  own
                      ? request.at("/run/checkpointDirectory").asText() + "/chk-1"
                      : request.path("otherwise").asText())
              .put("checkpointId", own ? 1 : 2)
              .put("savepoint", !own)
              .put("own", own)
              .put("writtenAt", System.currentTimeMillis());
        }
      }
      default -> {}
    }
    reply(exchange, 200, gate.toString());
  }

  private void answerAsJobManager(HttpExchange exchange) throws IOException {
    JobManager flink = jobManagers.get(address(exchange));
    if (flink == null) {
      reply(exchange, 503, "{}");
      return;
    }
    flink.polledAt = Instant.now();
    JsonNode request = mapper.readTree(exchange.getRequestBody());
    if (!flink.hangs) {
      String path = exchange.getRequestURI().getPath();
      String answer =
          exchange.getRequestMethod().equals("GET")
              ? query(flink, path)
              : command(flink, path, request);
      reply(exchange, answer == null ? 404 : 200, answer == null ? "{}" : answer);
    }
  }

  private static String command(JobManager flink, String path, JsonNode request) {
    if (path.endsWith("/stop") || path.endsWith("/savepoints")) {
      String directory =
          request.path(path.endsWith("/stop") ? "targetDirectory" : "target-directory").asText();
      flink.savepoints.put(request.path("triggerId").asText(), directory + "/savepoint-1");
    } else if (!path.endsWith("/checkpoints")) {
      flink.state = "CANCELED";
    }
    return "{}";
  }

  private static @Nullable String query(JobManager flink, String path) {
    long now = System.currentTimeMillis();
    String jobId = flink.jobId;
    var trigger = TRIGGER.matcher(path);
    if (path.equals("/overview")) {
      return "{'taskmanagers':1,'slots-total':2,'slots-available':2,'jobs-running':0,'jobs-finished':0,'jobs-cancelled':0,'jobs-failed':0,'flink-version':'2.2.0','flink-commit':'0'}";
    } else if (path.equals("/taskmanagers")) {
      return "{'taskmanagers':[{'id':'tm','path':'pekko.tcp://flink@"
          + flink.taskManager
          + ":6122/user/rpc/taskmanager_0','timeSinceLastHeartbeat':"
          + now
          + ",'totalResource':{'cpuCores':1,'extendedResources':{}},'freeResource':{'cpuCores':1,'extendedResources':{}},'hardware':{},'memoryConfiguration':{}}]}";
    } else if (path.equals("/jobs/overview")) {
      return jobId == null
          ? "{'jobs':[]}"
          : "{'jobs':[{'jid':'"
              + jobId
              + "','name':'job','start-time':1,'end-time':-1,'duration':1,'state':'"
              + flink.state
              + "','last-modification':1,'tasks':{'total':3,'running':3}}]}";
    } else if (jobId == null) {
      return null;
    } else if (path.equals("/jobs/" + jobId)) {
      return StandInMetrics.job(jobId);
    } else if (path.endsWith("/subtasks/metrics")) {
      return StandInMetrics.ofAnyVertex();
    } else if (path.endsWith("/metrics")) {
      return "[{'id':'numRestarts','value':'0'}]";
    } else if (path.endsWith("/exceptions")) {
      return "{'exceptionHistory':{'entries':[],'truncated':false}}";
    } else if (path.endsWith("/checkpoints")) {
      return "{'counts':{'in_progress':0},'latest':{'completed':{'id':1,'trigger_timestamp':"
          + now
          + "}},'history':[]}";
    } else if (trigger.matches() && flink.savepoints.containsKey(trigger.group(1))) {
      return flink.crawls
          ? "{'status':{'id':'IN_PROGRESS'}}"
          : "{'status':{'id':'COMPLETED'},'operation':{'location':'"
              + flink.savepoints.get(trigger.group(1))
              + "'}}";
    }
    return null;
  }

  private static String address(HttpExchange exchange) {
    return exchange.getLocalAddress().getAddress().getHostAddress();
  }

  /** The texts above quote with apostrophes, to be readable. */
  private static void reply(HttpExchange exchange, int status, String json) throws IOException {
    byte[] body = json.replace('\'', '"').getBytes(UTF_8);
    exchange.sendResponseHeaders(status, body.length);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(body);
    }
  }
}
