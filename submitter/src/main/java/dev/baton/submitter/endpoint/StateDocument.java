package dev.baton.submitter.endpoint;

import dev.baton.submitter.attempt.Json;
import dev.baton.submitter.gate.Failure;
import dev.baton.submitter.gate.Gate;
import dev.baton.submitter.gate.GateState;
import dev.baton.submitter.graph.BuiltGraph;
import dev.baton.submitter.report.RecentOutput;
import dev.baton.submitter.search.Searches;
import dev.baton.submitter.warmup.WarmUp;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/** The submitter's state as the operator reads it. */
final class StateDocument {
  private StateDocument() {}

  static JsonNode of(String pod, Gate gate, WarmUp warmUp, Searches searches) {
    // Read first, so that DONE is never shown without a failure that the warm-up has found.
    WarmUp.State warmUpState = warmUp.state();
    // The same for the end of main() and its last warning.
    boolean mainBusy = gate.mainBusy();
    boolean mainEnded = gate.mainEnded();
    GateState state = gate.state();
    ObjectNode document = Json.object().put("pod", pod).put("phase", state.phase().name());
    document.set("failure", state.failure().map(StateDocument::failure).orElse(null));
    document.set(
        "graph",
        state.graph().map(graph -> graph(graph, gate.keepsMain(), warmUp.required())).orElse(null));
    document.put("warmUp", warmUpState.name()).put("mainEnded", mainEnded);
    document.put("mainBusy", mainBusy).put("leftOut", gate.leftOut());
    gate.warnings().forEach(document.putArray("warnings")::add);
    document.putArray("answers").addAll(searches.answers());
    return document;
  }

  private static JsonNode failure(Failure failure) {
    return Json.object()
        .put("kind", failure.kind().name())
        .put("message", failure.message())
        .put("log", RecentOutput.read());
  }

  private static JsonNode graph(BuiltGraph graph, boolean keepsMain, boolean needsWarmUp) {
    ObjectNode json = Json.object();
    graph.parallelism().scalable().ifPresent(ids -> ids.forEach(json.putArray("scalable")::add));
    graph.sources().all().forEach(json.putArray("sources")::add);
    ObjectNode traits =
        json.putObject("traits")
            .put("nativeSavepointsOnly", !graph.backend().takesCanonicalSavepoints())
            .put("collects", graph.collects())
            .put("fixedSlots", graph.parallelism().fixedSlots());
    graph.sources().unbounded().forEach(traits.putArray("unboundedSources")::add);
    return json.put("needsWarmUp", needsWarmUp)
        .put("name", graph.jobGraph().getName())
        .put("keepsMain", keepsMain)
        .put("fullSlots", graph.parallelism().fullSlots())
        .put("streaming", graph.streaming())
        .put("periodicCheckpoints", graph.periodicCheckpoints())
        .put("checkpointTimeoutMillis", graph.checkpointTimeoutMillis())
        .put("slots", graph.parallelism().leastSlots())
        .put("checkpointDirectory", graph.directories().checkpoints())
        .put("stopDirectory", graph.directories().stops())
        .put("archiveDirectory", graph.directories().archive());
  }
}
