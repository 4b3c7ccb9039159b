package dev.baton.operator.remote;

import dev.baton.operator.decide.model.Action;
import java.util.HashMap;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.core.execution.CheckpointType;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobResourceRequirements;
import org.apache.flink.runtime.jobgraph.JobVertexResourceRequirements;
import org.apache.flink.runtime.rest.messages.TriggerId;
import org.apache.flink.runtime.rest.messages.checkpoints.CheckpointTriggerRequestBody;
import org.apache.flink.runtime.rest.messages.job.JobResourceRequirementsBody;
import org.apache.flink.runtime.rest.messages.job.savepoints.SavepointTriggerRequestBody;
import org.apache.flink.runtime.rest.messages.job.savepoints.stop.StopWithSavepointRequestBody;

/** Sends commands to a JobManager's REST API, as Flink's own message classes. */
public final class HttpFlinkCommands implements FlinkCommands {
  private final Http http;

  public HttpFlinkCommands(Http http) {
    this.http = http;
  }

  @Override
  public CompletableFuture<?> send(Endpoint flink, Action.ToFlink action) {
    if (action instanceof Action.Checkpoint checkpoint) {
      return post(
          flink,
          FlinkPaths.job(checkpoint.jobId()) + "/checkpoints",
          new CheckpointTriggerRequestBody(
              checkpoint.full() ? CheckpointType.FULL : CheckpointType.CONFIGURED,
              TriggerId.fromHexString(checkpoint.triggerId())));
    }
    if (action instanceof Action.Savepoint savepoint) {
      String job = FlinkPaths.job(savepoint.jobId());
      SavepointFormatType format =
          savepoint.nativeFormat() ? SavepointFormatType.NATIVE : SavepointFormatType.CANONICAL;
      TriggerId trigger = TriggerId.fromHexString(savepoint.triggerId());

      return savepoint.stop()
          ? post(
              flink,
              job + "/stop",
              new StopWithSavepointRequestBody(
                  savepoint.directory(), savepoint.drain(), format, trigger))
          : post(
              flink,
              job + "/savepoints",
              new SavepointTriggerRequestBody(savepoint.directory(), false, format, trigger));
    }
    if (action instanceof Action.Rescale rescale) {
      return rescale(flink, rescale);
    }
    return http.send(
            "PATCH",
            flink,
            FlinkPaths.job(((Action.Cancel) action).jobId()) + "?mode=cancel",
            "{}",
            null)
        .thenApply(Http.Reply::ok);
  }

  /**
   * Flink requires every vertex in the request, so the others are sent with the bounds that they
   * have.
   */
  private CompletableFuture<?> rescale(Endpoint flink, Action.Rescale rescale) {
    String path = FlinkPaths.requirements(rescale.jobId());
    return http.send("GET", flink, path, null, null)
        .thenCompose(
            reply -> {
              var requirements = new HashMap<>(FlinkJson.requirements(reply.ok()));
              requirements.replaceAll(
                  (vertex, old) ->
                      Optional.ofNullable(rescale.parallelisms().get(vertex.toHexString()))
                          .map(
                              wanted ->
                                  new JobVertexResourceRequirements(
                                      new JobVertexResourceRequirements.Parallelism(1, wanted)))
                          .orElse(old));
              var body = new JobResourceRequirementsBody(new JobResourceRequirements(requirements));
              return http.send("PUT", flink, path, FlinkJson.write(body), null);
            })
        .thenApply(Http.Reply::ok);
  }

  private CompletableFuture<?> post(Endpoint flink, String path, Object body) {
    return http.send("POST", flink, path, FlinkJson.write(body), null).thenApply(Http.Reply::ok);
  }
}
