package dev.baton.operator.observe.spec;

import dev.baton.api.config.Policy;
import dev.baton.api.spec.ConfigMapKeyRef;
import dev.baton.api.spec.JobSpec;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Run;
import dev.baton.api.status.Undone;
import dev.baton.operator.decide.model.Versions;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.render.Labels;
import dev.baton.operator.render.RevisionRecords;
import dev.baton.operator.revision.Contents;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which revision a spec names if it refers to a SQL script in a ConfigMap, or has
 * spec.upgradeOnChange. One spec can then stand for several revisions, each with its own contents,
 * and so an edited script is checked, watched and undone like any other change.
 *
 * <p>A job keeps its script until the user asks for something else than another size.
 */
public final class SpecRevisions {
  private static final Set<String> SIZE =
      Set.of("spec.job.parallelism", "spec.taskManager.replicas");

  /** A recorded revision, and the fields in which the spec differs from it. */
  private record Recorded(Revision revision, List<String> differences) {}

  /**
   * The script that a revision is to run.
   *
   * @param copy null if there is none to record
   * @param missing whether that is because its ConfigMap has yet to get it
   */
  private record Script(@Nullable String copy, boolean missing) {}

  /** By id. Comparing takes too long to do it in each pass. */
  private final Map<String, Recorded> recorded = new TreeMap<>();

  private String comparedWith = "";

  /**
   * The reading with the revision that it names now. It is invalid if a Secret may not be read.
   *
   * @param revisions remembers the revisions in use whose records have been deleted, or are not in
   *     the cache yet
   */
  public SpecReading resolve(
      SpecReading reading,
      FlinkDeploymentStatus status,
      OwnObjects objects,
      Revisions revisions,
      ContentSource source) {
    Revision spec = reading.revision();
    if (spec == null || !spec.dependsOnContents()) {
      return reading;
    }
    Set<String> inUse = Revisions.inUse(status);
    compareRecords(spec, inUse, objects, revisions);
    try {
      Script script = script(spec, reading.policy(), status, source);
      Contents contents =
          new Contents(script.copy(), digests(spec, reading.policy(), status, source));
      return reading.withRevision(
          onRecord(spec, contents, inUse)
              .map(found -> spec.withContents(found.id(), found.contents()))
              .orElseGet(
                  () ->
                      spec.withContents(newId(spec, contents, script.missing(), inUse), contents)));
    } catch (ContentSource.ForbiddenSecret e) {
      return SpecReading.invalid(reading.generation(), String.valueOf(e.getMessage()));
    }
  }

  private void compareRecords(
      Revision spec, Set<String> inUse, OwnObjects objects, Revisions revisions) {
    if (!comparedWith.equals(spec.id())) {
      comparedWith = spec.id();
      recorded.clear();
    }
    Map<String, Supplier<Optional<Revision>>> present = new HashMap<>();
    for (ControllerRevision record : objects.revisions()) {
      String id = record.getMetadata().getLabels().get(Labels.REVISION);
      if (id != null && objects.owns(record)) {
        present.put(id, () -> RevisionRecords.read(record));
      }
    }
    for (String id : inUse) {
      revisions.find(id).ifPresent(known -> present.put(id, () -> Optional.of(known)));
    }
    recorded.keySet().retainAll(present.keySet());
    present.keySet().removeAll(recorded.keySet());
    present.forEach(
        (id, read) ->
            read.get()
                .ifPresent(
                    found -> recorded.put(id, new Recorded(found, spec.changedSpecFields(found)))));
  }

  private Script script(
      Revision spec, Policy policy, FlinkDeploymentStatus status, ContentSource source) {
    ConfigMapKeyRef reference = spec.scriptSource().orElse(null);
    if (reference == null) {
      return new Script(null, false);
    }
    String name = Objects.requireNonNull(reference.name());
    Optional<Script> kept =
        continued(spec, policy, status).map(each -> new Script(each.contents().script(), false));
    if (kept.isPresent() && !spec.watchedConfigMaps().contains(name)) {
      return kept.get();
    }
    // A new version without a script waits for the ConfigMap, and its pod says what is missing.
    return source
        .configMap(name)
        .map(data -> data.texts().get(reference.key()))
        .map(text -> new Script(text, false))
        .or(() -> kept)
        .orElse(new Script(null, true));
  }

  /**
   * The revision that runs, or else the one that a rollback would return to, if the spec asks for
   * no more than that one, at whatever size.
   */
  private Optional<Revision> continued(Revision spec, Policy policy, FlinkDeploymentStatus status) {
    JobSpec job = spec.spec().job();
    if (job != null && status.actedOnSoFar().isNewRedeploy(job.savepointRedeployNonce())) {
      return Optional.empty();
    }
    return Stream.concat(
            Stream.ofNullable(status.current()),
            Stream.ofNullable(status.fallback()).map(Fallback::run))
        .filter(run -> !asksForRestart(spec.spec().restartNonce(), run, policy, status))
        .flatMap(run -> Stream.ofNullable(recorded.get(run.attempt().version().revision())))
        .filter(each -> SIZE.containsAll(each.differences()))
        .map(Recorded::revision)
        .findFirst();
  }

  /** A restart that was rolled back is still what the spec asks for. */
  private static boolean asksForRestart(
      @Nullable Long nonce, Run run, Policy policy, FlinkDeploymentStatus status) {
    Undone undone = status.undone();
    return nonce != null
        && !nonce.equals(run.attempt().version().restartNonce())
        && (status.actedOnSoFar().isNewRestart(nonce)
            || Versions.restartIsHarmless(policy, run)
            || (undone != null && nonce.equals(undone.version().restartNonce())));
  }

  /** An object that is missing counts as unchanged, since some tools delete it to replace it. */
  private Map<String, String> digests(
      Revision spec, Policy policy, FlinkDeploymentStatus status, ContentSource source) {
    Map<String, String> last =
        Optional.ofNullable(Revisions.runningVersion(status))
            .map(version -> recorded.get(version.revision()))
            .map(each -> each.revision().contents().digests())
            .orElse(Map.of());
    Map<String, String> digests = new HashMap<>();
    BiConsumer<String, Optional<String>> add =
        (object, digest) ->
            digest
                .or(() -> Optional.ofNullable(last.get(object)))
                .ifPresent(value -> digests.put(object, value));
    for (String name : spec.watchedConfigMaps()) {
      add.accept(Contents.configMap(name), source.configMap(name).map(ConfigMapData::digest));
    }
    for (String name : spec.watchedSecrets()) {
      // A missing right must not keep the job from being suspended, but a check has to find it.
      boolean skipped = policy.suspended() && policy.rollout().checkAgainst() == null;
      add.accept(Contents.secret(name), skipped ? Optional.empty() : source.secretDigest(name));
    }
    return digests;
  }

  /**
   * The recorded revision of this spec with these contents. One that has the id of the spec alone
   * and no copy of its script, as earlier releases wrote them, stands for any script: each of its
   * attempts reads the ConfigMap.
   */
  private Optional<Revision> onRecord(Revision spec, Contents contents, Set<String> inUse) {
    Contents withoutScript = new Contents(null, contents.digests());
    return recorded.values().stream()
        .filter(each -> each.differences().isEmpty())
        .map(Recorded::revision)
        .filter(
            each ->
                each.contents().equals(contents)
                    || (each.id().equals(spec.id()) && each.contents().equals(withoutScript)))
        .min(Comparator.comparing(each -> !inUse.contains(each.id())));
  }

  /**
   * The first contents of a spec get the id of the spec alone. A revision that waits for its script
   * leaves that id to the one that replaces it.
   */
  private String newId(Revision spec, Contents contents, boolean scriptMissing, Set<String> inUse) {
    String derived = spec.idWith(contents);
    return recorded.containsKey(spec.id())
            || inUse.contains(derived)
            || (scriptMissing && !inUse.contains(spec.id()))
        ? derived
        : spec.id();
  }
}
