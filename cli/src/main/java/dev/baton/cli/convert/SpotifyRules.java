package dev.baton.cli.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.RestService;
import dev.baton.api.config.Role;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Converts a FlinkCluster of the Spotify operator. */
public final class SpotifyRules {
  public static final String CONTROL = "flinkclusters.flinkoperator.k8s.io/user-control";

  private static final String DEFAULT_RESOURCES =
      "{\"requests\": {\"cpu\": \"200m\", \"memory\": \"512Mi\"}, \"limits\": {\"cpu\": 2, \"memory\": \"2Gi\"}}";

  private SpotifyRules() {}

  static void apply(ConversionDraft draft, String name) {
    draft.carry("/image/name", "/image");
    draft.set("/imagePullPolicy", draft.take("/image/pullPolicy").asText("Always"));
    draft.set("/serviceAccount", draft.take("/serviceAccountName").asText("default"));
    draft.set("/mode", "standalone");
    draft.carryOptions(
        "/flinkProperties",
        option -> option.matches("(jobmanager\\.rpc|rest|blob\\.server|query\\.server)\\.port"));
    List.of("log4j-console.properties", "logback-console.xml")
        .forEach(file -> draft.carry("/logConfig/" + file, "/logConfiguration/" + file));
    ports(draft);
    exposure(draft, name);
    int slots = slots(draft);
    for (Role role : Role.values()) {
      process(draft, role);
    }
    draft.carry("/jobManager/replicas", "/jobManager/replicas");
    if (draft.peek("/podDisruptionBudget").isObject()) {
      draft.spec().putObject("podDisruptionBudget");
      draft.carry("/podDisruptionBudget/maxUnavailable", "/podDisruptionBudget/maxUnavailable");
    }
    int replicas = draft.number("/taskManager/replicas", 3);
    int parallelism = draft.number("/job/parallelism", replicas * slots);
    if (parallelism == replicas * slots) {
      draft.set("/taskManager/replicas", IntNode.valueOf(replicas));
    } else {
      draft.set("/job/parallelism", IntNode.valueOf(parallelism));
      draft.note(
          "spec.taskManager.replicas is not carried: Baton starts as many TaskManagers as a parallelism of "
              + parallelism
              + " needs, not "
              + replicas
              + ".");
    }
    if (draft.peek("/job").isObject()) {
      // These fields were arguments of a container, in which the kubelet replaced variables.
      Variables variables = SpotifyPods.programsVariables(draft);
      Stream.of(
              "jarFile",
              "className",
              "classPath",
              "pyFile",
              "pyFiles",
              "pyModule",
              "args",
              "fromSavepoint")
          .forEach(field -> variables.expand(draft, "/job/" + field));
      program(draft);
      state(draft);
    }
    SpotifyPods.apply(draft, name);
    draft.noteEntryPoint();
  }

  private static void ports(ConversionDraft draft) {
    new TreeMap<>(
            Map.of(
                "/jobManager/ports/rpc",
                "jobmanager.rpc.port",
                "/jobManager/ports/blob",
                "blob.server.port",
                "/jobManager/ports/query",
                "query.server.port",
                "/jobManager/ports/ui",
                "rest.port"))
        .forEach(draft::carryOption);
    // For these two ports, an option took precedence over the field.
    for (String port : List.of("data", "rpc")) {
      if (draft.option("taskmanager." + port + ".port").isEmpty()) {
        draft.carryOption("/taskManager/ports/" + port, "taskmanager." + port + ".port");
      }
    }
  }

  private static void exposure(ConversionDraft draft, String name) {
    draft.note(
        "The Service "
            + name
            + "-jobmanager becomes "
            + name
            + "-rest, and its port ui becomes rest.");
    String scope = draft.take("/jobManager/accessScope").asText("Cluster");
    String type =
        Map.of(
                "External",
                "LoadBalancer",
                "VPC",
                "LoadBalancer",
                "InternalVPC",
                "LoadBalancer",
                "NodePort",
                "NodePort",
                "Headless",
                "Headless_ClusterIP")
            .get(scope);
    if (type != null) {
      draft.options().put(RestService.TYPE, type);
    }
    if (scope.endsWith("VPC")) {
      // Without this annotation the load balancer would be public.
      draft
          .options()
          .put(RestService.ANNOTATIONS + ".networking.gke.io/load-balancer-type", "Internal")
          .put(
              RestService.ANNOTATIONS
                  + ".networking.gke.io/internal-load-balancer-allow-global-access",
              "true");
    }
    draft
        .take("/jobManager/ServiceAnnotations")
        .forEachEntry(
            (key, value) -> draft.options().set(RestService.ANNOTATIONS + "." + key, value));
    draft
        .take("/jobManager/ServiceLabels")
        .forEachEntry((key, value) -> draft.options().set(RestService.LABELS + "." + key, value));
    if (draft.peek("/jobManager/ingress").isObject()) {
      String host =
          draft
              .take("/jobManager/ingress/hostFormat")
              .asText("")
              .replaceAll("\\{\\{\\s*\\$clusterName\\s*}}", "{{name}}");
      draft.set("/ingress/template", host.isEmpty() ? "/" : host);
      draft.carry("/jobManager/ingress/annotations", "/ingress/annotations");
      if (draft.take("/jobManager/ingress/useTls").asBoolean()) {
        ObjectNode tls = draft.spec().withArray("/ingress/tls").addObject();
        if (!host.isEmpty()) {
          tls.putArray("hosts").add(host.replace("{{name}}", name));
        }
        Optional.ofNullable(draft.take("/jobManager/ingress/tlsSecretName").textValue())
            .ifPresent(secret -> tls.put("secretName", secret));
      }
    }
  }

  /**
   * Unless an option sets the slots, the Spotify operator gives a TaskManager one for every two
   * cores.
   */
  private static int slots(ConversionDraft draft) {
    JsonNode resources = Sizing.resources(draft.peek("/taskManager/resources"), DEFAULT_RESOURCES);
    int cores =
        Sizing.amount(resources, "limits", "cpu")
            .or(() -> Sizing.amount(resources, "requests", "cpu"))
            .orElse(BigDecimal.ONE)
            .setScale(0, RoundingMode.CEILING)
            .intValue();
    int slots =
        FlinkOptions.of(draft.options()).integer(OptionKeys.SLOTS).orElse(Math.max(1, cores / 2));
    draft.options().putIfAbsent(OptionKeys.SLOTS, TextNode.valueOf(Integer.toString(slots)));
    return slots;
  }

  private static void process(ConversionDraft draft, Role role) {
    String block = "/" + role.field();
    ObjectNode resources = Sizing.resources(draft.take(block + "/resources"), DEFAULT_RESOURCES);
    long container =
        Sizing.amount(resources, "limits", "memory")
            .or(() -> Sizing.amount(resources, "requests", "memory"))
            .orElse(BigDecimal.ZERO)
            .longValue();
    long share = container * draft.number(block + "/memoryProcessRatio", 80) / 100;
    String option = role.memoryOption("process.size");
    long process = FlinkOptions.of(draft.options()).size(option).orElse(share);
    draft.options().remove(option);
    Sizing.carry(draft, role, resources, process);
    draft.carry(block + "/volumeClaimTemplates", block + "/volumeClaimTemplates");
  }

  private static void program(ConversionDraft draft) {
    String jar = draft.take("/job/jarFile").asText("");
    if (draft.peek("/job/pyFile").isTextual() || draft.peek("/job/pyModule").isTextual()) {
      draft.carry("/job/pyFile", "/job/python/file");
      draft.carry("/job/pyModule", "/job/python/module");
      Pattern.compile(",")
          .splitAsStream(draft.take("/job/pyFiles").asText(""))
          .filter(file -> !file.isEmpty())
          .forEach(file -> draft.spec().withArray("/job/python/files").add(file));
      if (!jar.isEmpty()) {
        draft.note(
            "spec.job.jarFile is not carried: beside a Python program, put the jar in the image's lib or usrlib.");
      }
    } else if (!jar.isEmpty()) {
      // The old submitter ran in Flink's home.
      draft.set(
          "/job/jarURI",
          jar.contains(":/")
              ? jar
              : "local://"
                  + (jar.startsWith("/") ? jar : "/opt/flink/" + jar.replaceFirst("^\\./", "")));
    }
    draft.carry("/job/className", "/job/entryClass");
    draft.carry("/job/args", "/job/args");
    draft.carryOption("/job/classPath", "pipeline.classpaths");
    String mode = draft.take("/job/mode").asText();
    if (mode.equals("Blocking")) {
      draft.set("/submitter/keepAlive", BooleanNode.TRUE);
    } else if (mode.equals("Application")) {
      draft.note(
          "spec.job.mode is not carried: main() runs in a pod of its own, like the JobManager's.");
    }
    draft.carry("/job/resources", "/submitter/resources");
  }

  private static void state(ConversionDraft draft) {
    draft.carry("/job/allowNonRestoredState", "/job/allowNonRestoredState");
    draft.carry("/job/fromSavepoint", "/job/initialSavepointPath");
    draft.carryOption("/job/savepointsDir", OptionKeys.SAVEPOINT_DIRECTORY);
    draft.carryOption("/job/savepointFormatType", OptionKeys.SAVEPOINT_FORMAT);
    int period = draft.number("/job/autoSavepointSeconds", 0);
    if (period > 0) {
      draft.options().put(OptionKeys.SAVEPOINT_SCHEDULE, period + " s");
    }
    int age = draft.number("/job/maxStateAgeToRestoreSeconds", 0);
    if (age > 0) {
      draft.set("/job/maxStateAge", age + " s");
    }
    boolean savepoint = draft.take("/job/takeSavepointOnUpdate").asBoolean(true);
    if (draft.option(OptionKeys.SAVEPOINT_DIRECTORY).isPresent()) {
      StateModes.keepState(draft, savepoint ? "savepoint" : "last-state");
    } else if (draft.option(OptionKeys.CHECKPOINT_DIRECTORY).isPresent()) {
      StateModes.keepState(draft, "last-state");
    } else {
      draft.note(
          "The job has no state directory. If it takes checkpoints, Baton refuses to restart it until it has one, or spec.job.upgradeMode is stateless.");
    }
    StateModes.dropDefaultOfNoRollback(draft);
    String restartPolicy = draft.take("/job/restartPolicy").asText("");
    if (restartPolicy.isEmpty()) {
      StateModes.dropDefaultOfNoRestart(draft);
    } else {
      draft.set("/job/restartPolicy", restartPolicy.equals("Never") ? "Never" : "OnFailure");
    }
    draft.set(
        "/job/cleanupPolicy/afterJobSucceeds",
        draft.take("/job/cleanupPolicy/afterJobSucceeds").asText("DeleteCluster"));
    draft.set(
        "/job/cleanupPolicy/afterJobFails",
        draft.take("/job/cleanupPolicy/afterJobFails").asText("KeepCluster"));
    if (draft.take("/job/cancelRequested").asBoolean()) {
      draft.set("/job/state", "suspended");
    }
  }
}
