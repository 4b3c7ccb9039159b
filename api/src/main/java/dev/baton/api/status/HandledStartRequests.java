package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nonces and initial snapshots with which the job has been started already. A spec that returns
 * to one of them restarts nothing.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record HandledStartRequests(
    @JsonPropertyDescription("The latest values of restartNonce.") List<String> restartNonces,
    @JsonPropertyDescription("The latest values of job.savepointRedeployNonce.")
        List<String> redeployNonces,
    @JsonPropertyDescription(
            "If that list is incomplete: the redeploy nonce up to which every number counts as used.")
        @Min(-9e18)
        @Max(9e18)
        @Nullable Long redeployedUpTo,
    @JsonPropertyDescription(
            "The latest initial snapshots, each by Flink's name for it, a hash of its path, or the name of its FlinkStateSnapshot.")
        List<String> initialSnapshots) {
  public static final HandledStartRequests NOTHING =
      new HandledStartRequests(List.of(), List.of(), null, List.of());

  private static final int MOST_KEPT = 50;

  public HandledStartRequests {
    restartNonces = restartNonces == null ? List.of() : List.copyOf(restartNonces);
    redeployNonces = redeployNonces == null ? List.of() : List.copyOf(redeployNonces);
    initialSnapshots = initialSnapshots == null ? List.of() : List.copyOf(initialSnapshots);
  }

  /**
   * For a job of which only the running version is known. Its earlier nonces are assumed to be
   * lower.
   */
  public static HandledStartRequests upTo(Version running) {
    return new HandledStartRequests(
            List.of(), List.of(), running.savepointRedeployNonce(), List.of())
        .and(running, List.of());
  }

  public boolean isNewRestart(@Nullable Long nonce) {
    return nonce != null && !restartNonces.contains(nonce.toString());
  }

  public boolean isNewRedeploy(@Nullable Long nonce) {
    return nonce != null
        && !redeployNonces.contains(nonce.toString())
        && (redeployedUpTo == null || nonce > redeployedUpTo);
  }

  /**
   * Adds the nonces of a version that has been released, and the initial snapshots that its spec
   * named.
   */
  public HandledStartRequests and(Version version, List<String> snapshots) {
    List<String> redeploys =
        latest(redeployNonces, Stream.ofNullable(version.savepointRedeployNonce()));
    Long upTo =
        Stream.concat(
                Stream.ofNullable(redeployedUpTo),
                redeployNonces.stream()
                    .filter(nonce -> !redeploys.contains(nonce))
                    .map(Long::valueOf))
            .max(Long::compare)
            .orElse(null);
    return new HandledStartRequests(
        latest(restartNonces, Stream.ofNullable(version.restartNonce())),
        redeploys,
        upTo,
        latest(initialSnapshots, snapshots.stream()));
  }

  private static List<String> latest(List<String> known, Stream<?> more) {
    List<String> all =
        Stream.concat(known.stream(), more.map(Object::toString)).distinct().toList();
    return all.subList(Math.max(0, all.size() - MOST_KEPT), all.size());
  }
}
