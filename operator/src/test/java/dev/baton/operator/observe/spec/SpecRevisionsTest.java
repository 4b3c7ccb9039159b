package dev.baton.operator.observe.spec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.config.Defaults;
import dev.baton.api.config.PolicySettings;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.PlainJson;
import dev.baton.api.status.Fallback;
import dev.baton.api.status.FlinkDeploymentStatus;
import dev.baton.api.status.Origin;
import dev.baton.api.status.OriginKind;
import dev.baton.api.status.Run;
import dev.baton.api.status.Undone;
import dev.baton.api.status.Version;
import dev.baton.operator.observe.workload.OwnObjects;
import dev.baton.operator.reconcile.FullStatus;
import dev.baton.operator.remote.Tokens;
import dev.baton.operator.render.NamespaceView;
import dev.baton.operator.render.Owner;
import dev.baton.operator.render.Placement;
import dev.baton.operator.render.RevisionRecords;
import dev.baton.operator.render.SubmitterManifests;
import dev.baton.operator.revision.Contents;
import dev.baton.operator.revision.Revision;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Which revision, and so which script, a spec names as its ConfigMap and its Secret change. */
class SpecRevisionsTest implements ContentSource {
  private static final Owner OWNER = new Owner("shop", "orders", "uid");
  private static final String SPEC =
      """
      image: flink:2.2
      flinkVersion: v2_2
      jobManager: {resource: {memory: 1g}}
      taskManager: {resource: {memory: 2g}}
      job: {parallelism: 1, sql: {configMapKeyRef: {name: scripts, key: a.sql}}}
      """;
  private static final String WATCHING =
      SPEC + "upgradeOnChange: {configMaps: [scripts], secrets: [storage]}\n";

  private final List<ControllerRevision> records = new ArrayList<>();
  private FlinkDeploymentStatus status = FlinkDeploymentStatus.NEW;
  private String script = "first";
  private String secret = "digest-1";
  private boolean forbidden;

  @Test
  void aFirstStartHasTheIdOfTheSpecAloneAndTheScriptOnRecord() {
    Revision first = release(SPEC);

    assertThat(first.id()).isEqualTo(Revision.of(first.spec(), Defaults.NONE).id());
    assertThat(RevisionRecords.read(records.get(0)).orElseThrow().contents().script())
        .isEqualTo("first");
  }

  @Test
  void anEditAloneChangesNothing() {
    Revision first = release(SPEC);
    script = "second";

    assertThat(named(SPEC)).isEqualTo(first);
  }

  @Test
  void anotherSizeKeepsTheScriptAndCanBeReachedInPlace() {
    Revision first = release(SPEC);
    script = "second";

    Revision larger = named(SPEC.replace("parallelism: 1", "parallelism: 2"));

    assertThat(larger.contents().script()).isEqualTo("first");
    assertThat(larger.changedFields(first)).containsExactly("spec.job.parallelism");
  }

  @Test
  void aRestartWithAnEditedScriptIsAnotherRevisionWhichKeepsItsScriptInTurn() {
    Revision first = release(SPEC);
    assertThat(named(SPEC + "restartNonce: 1").id())
        .as("with the same script")
        .isEqualTo(first.id());

    script = "second";
    Revision second = release(SPEC + "restartNonce: 1");
    script = "third";

    assertThat(second.id()).isNotEqualTo(first.id());
    assertThat(second.contents().script()).isEqualTo("second");
    assertThat(second.changedFields(first)).containsExactly("configmap/scripts");
    assertThat(named(SPEC + "restartNonce: 1")).isEqualTo(second);
    assertThat(named(SPEC).id()).as("without the nonce").isEqualTo(second.id());
    script = "first";
    assertThat(named(SPEC + "restartNonce: 2").id()).isEqualTo(first.id());
  }

  @Test
  void anUpgradeTakesThePresentScriptAndItsRevertTheOneThatRan() {
    Revision first = release(SPEC);
    Run good = status.current();
    script = "second";

    assertThat(release(SPEC.replace("flink:2.2", "other:2.2")).contents().script())
        .isEqualTo("second");
    status = status.withFallback(new Fallback(good, Instant.EPOCH));

    assertThat(named(SPEC)).isEqualTo(first);
  }

  @Test
  void aRestartThatWasRolledBackStaysAskedForEvenOfAStatelessJob() {
    String stateless = SPEC.replace("job: {", "job: {upgradeMode: stateless, ");
    release(stateless);
    Run good = status.current();
    script = "bad";
    Revision bad = release(stateless + "restartNonce: 1");
    Version failed = status.current().attempt().version();
    status =
        status
            .withCurrent(good)
            .withUndone(
                new Undone(
                    failed, new Origin(OriginKind.EMPTY, null, false), "", null, false, 1, false));

    assertThat(named(stateless + "restartNonce: 1").id()).isEqualTo(bad.id());
    script = "mended";
    assertThat(named(stateless + "restartNonce: 1").contents().script()).isEqualTo("mended");
  }

  @Test
  void aRevisionThatWasRecordedWithoutItsScriptStaysAsItIs() {
    Revision stored = release(ofEarlierRelease(SPEC));

    assertThat(stored.contents()).isEqualTo(Contents.NONE);
    assertThat(named(SPEC)).isEqualTo(stored);
    assertThat(submitterFiles(stored).get("attempt.json"))
        .contains("scriptMayChange", "sql/script.sql");
  }

  @Test
  void aRevisionOfAnEarlierReleaseKeepsItsIdForARestart() {
    Revision stored = release(ofEarlierRelease(SPEC));

    assertThat(named(SPEC + "restartNonce: 1").id()).isEqualTo(stored.id());
    assertThat(named(SPEC + "restartNonce: 1").contents()).isEqualTo(Contents.NONE);
  }

  @Test
  void oneThatIsPendingOrWasRolledBackKeepsItsIdToo() {
    release(ofEarlierRelease(SPEC));
    String next = SPEC.replace("flink:2.2", "other:2.2");
    Revision stored = record(ofEarlierRelease(next));

    assertThat(named(next)).isEqualTo(stored);
  }

  @Test
  void aScriptThatArrivesAfterItsSpecIsRecordedUnderTheIdOfTheSpec() {
    script = null;
    Revision waiting = record(named(SPEC));
    assertThat(named(SPEC)).isEqualTo(waiting);

    script = "first";

    assertThat(named(SPEC).contents().script()).isEqualTo("first");
    assertThat(named(SPEC).id()).isEqualTo(ofEarlierRelease(SPEC).id()).isNotEqualTo(waiting.id());
  }

  @Test
  void aWatchedObjectThatAppearsUnderARunningJobIsNamedAsTheChange() {
    secret = null;
    Revision first = release(WATCHING);
    secret = "digest-1";

    assertThat(named(WATCHING).changedFields(first)).containsExactly("secret/storage");
    assertThat(named(WATCHING).changedFields(named(SPEC))).doesNotContain("secret/storage");
  }

  @Test
  void theSubmitterGetsTheRecordedScriptAndDoesNotMountTheConfigMap() {
    Revision first = release(SPEC);

    assertThat(submitterFiles(first)).containsEntry("script.sql", "first");
    assertThat(submitterFiles(first).get("attempt.json"))
        .contains("attempt/script.sql")
        .doesNotContain("scriptMayChange");
    assertThat(PlainJson.SHARED.asJson(submitter(first).job(NamespaceView.UNKNOWN)))
        .doesNotContain("\"scripts\"");
  }

  @Test
  void aScriptThatFillsItsConfigMapIsKeptToo() {
    script = "é\t\"".repeat(1 << 18);
    Revision first = release(SPEC);
    script = "second";

    assertThat(named(SPEC).contents().script()).hasSize(3 << 18);
    assertThat(PlainJson.SHARED.asJson(records.get(0)).length()).isLessThan(1 << 20);
    assertThat(RevisionRecords.read(records.get(0)).orElseThrow().contents())
        .isEqualTo(first.contents());
    assertThat(submitterFiles(first)).containsOnlyKeys("attempt.json");
    assertThat(submitterFiles(first).get("attempt.json")).contains("attempt/script.sql.gz");
  }

  @Test
  void newDataInAWatchedObjectIsAnUpgradeAndItsAbsenceIsNot() {
    Revision first = release(WATCHING);

    secret = "digest-2";
    assertThat(named(WATCHING).changedFields(first)).containsExactly("secret/storage");
    assertThat(named(WATCHING).id()).isNotEqualTo(first.id());
    secret = null;
    script = "second";
    assertThat(named(WATCHING).changedFields(first)).containsExactly("configmap/scripts");
    assertThat(named(WATCHING).contents().script()).isEqualTo("second");
    script = null;
    assertThat(named(WATCHING)).isEqualTo(first);
  }

  @Test
  void aRotatedSecretDoesNotBringAnUnwatchedScriptAlong() {
    String spec = SPEC + "upgradeOnChange: {secrets: [storage]}";
    Revision first = release(spec);
    script = "second";
    secret = "digest-2";

    assertThat(named(spec).changedFields(first)).containsExactly("secret/storage");
  }

  @Test
  void aSecretThatMayNotBeReadIsReportedButLetsTheJobBeSuspended() {
    forbidden = true;

    assertThat(read(WATCHING).invalid())
        .contains("spec.upgradeOnChange.secrets", "storage", "rbac.readableSecrets");
    assertThat(read(WATCHING.replace("job: {", "job: {state: suspended, ")).invalid()).isNull();
  }

  @Test
  void theHashOfASecretDependsOnTheOperatorsKey() {
    byte[] other = new byte[32];
    other[0] = 1;

    assertThat(new Tokens(new byte[32]).secretDigest("uid", "data"))
        .isNotEqualTo(new Tokens(other).secretDigest("uid", "data"));
  }

  /** Each reading is by an operator that has just started, and so knows only what is stored. */
  private SpecReading read(String spec) {
    FlinkDeployment resource = new FlinkDeployment();
    resource.setMetadata(new ObjectMetaBuilder().withName(OWNER.name()).withGeneration(1L).build());
    resource.setSpec(PlainJson.SHARED.unmarshal(spec, FlinkDeploymentSpec.class));
    return new SpecRevisions()
        .resolve(
            SpecReading.of(resource, Defaults.NONE),
            status,
            new OwnObjects(OWNER.uid(), List.of(), List.of(), List.of(), records),
            new Revisions(),
            this);
  }

  private Revision named(String spec) {
    SpecReading reading = read(spec);
    assertThat(reading.invalid()).isNull();
    return reading.revision();
  }

  private static Revision ofEarlierRelease(String spec) {
    return Revision.of(PlainJson.SHARED.unmarshal(spec, FlinkDeploymentSpec.class), Defaults.NONE);
  }

  private Revision record(Revision revision) {
    records.add(RevisionRecords.write(OWNER, revision, records.size() + 1));
    return revision;
  }

  private Revision release(String spec) {
    return release(named(spec));
  }

  private Revision release(Revision revision) {
    record(revision);
    Version version = new Version(revision.id(), revision.spec().restartNonce(), null);
    Run sample = FullStatus.sample().current();
    status =
        status
            .withActedOn(status.actedOnSoFar().and(version, List.of()))
            .withCurrent(sample.withEnd(null).withAttempt(sample.attempt().withVersion(version)));
    return revision;
  }

  private static SubmitterManifests submitter(Revision revision) {
    return new SubmitterManifests(new Placement(OWNER, revision, 1, true, false, null), 1, "job");
  }

  private static Map<String, String> submitterFiles(Revision revision) {
    var settings =
        new SubmitterManifests.AttemptSettings(
            "", 1, PolicySettings.NONE.policy(), true, false, false, Map.of(), List.of());
    return submitter(revision).configMap(settings, "").getData();
  }

  @Override
  public Optional<ConfigMapData> configMap(String name) {
    return Optional.ofNullable(script)
        .map(text -> ConfigMapData.of(new ConfigMapBuilder().addToData("a.sql", text).build()));
  }

  @Override
  public Optional<String> secretDigest(String name) {
    if (forbidden) {
      throw new ForbiddenSecret(name);
    }
    return Optional.ofNullable(secret);
  }
}
