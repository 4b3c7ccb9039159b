package dev.baton.operator.revision;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.baton.api.config.Amounts;
import dev.baton.api.config.Cpus;
import dev.baton.api.config.Defaults;
import dev.baton.api.config.FlinkOptions;
import dev.baton.api.config.JarPaths;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.PodTemplates;
import dev.baton.api.config.Role;
import dev.baton.api.config.Sizes;
import dev.baton.api.config.Spellings;
import dev.baton.api.spec.ConfigMapKeyRef;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.JobSpec;
import dev.baton.api.spec.ProcessSpec;
import dev.baton.api.spec.PythonSpec;
import dev.baton.api.spec.SecretKeyRef;
import dev.baton.api.spec.SecretOption;
import dev.baton.api.spec.SqlSpec;
import dev.baton.api.spec.SqlVariable;
import dev.baton.api.spec.SubmitterSpec;
import dev.baton.api.spec.UpgradeOnChange;
import java.math.BigDecimal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The parts of a spec that reach Flink, each in a canonical form. Their hash is the revision's id.
 *
 * <p>Whatever changes the result for an existing spec restarts that job when Baton is upgraded. An
 * unset field therefore leaves no trace, so that fields can be added.
 *
 * <p>Writing the same thing in another way gives the same id, as with nested options, a renamed
 * option, {@code jobManager.replicas: 1}, {@code 2g} for {@code 2Gi}, or {@code /job.jar} for
 * {@code local:///job.jar}. So does changing an option that a field overrides. Other options are
 * compared as text, so writing out Flink's default is a change. How pod templates merge counts only
 * if it changes a pod.
 */
final class Fingerprint {
  private static final int ID_LENGTH = 10;

  private final FlinkDeploymentSpec spec;
  private final FlinkOptions options;
  private final Map<String, String> parts = new TreeMap<>();

  /** The options that no dedicated field overrides. */
  private final Map<String, String> effectiveOptions = new TreeMap<>();

  private Fingerprint(FlinkDeploymentSpec spec) {
    this.spec = spec;
    this.options = FlinkOptions.of(spec.flinkConfiguration());
  }

  static Fingerprint of(FlinkDeploymentSpec spec) {
    Fingerprint fingerprint = new Fingerprint(spec);
    fingerprint.addAll();
    return fingerprint;
  }

  String id() {
    return hash(parts);
  }

  String idWith(Contents contents) {
    Map<String, String> all = new TreeMap<>(parts);
    all.putAll(contents.digests());
    all.put("script", Objects.requireNonNullElse(contents.script(), ""));
    return hash(all);
  }

  /**
   * A hash of the parts that say what the job computes. The image is one of them, since it holds
   * the jar.
   */
  String program() {
    Map<String, String> program = new TreeMap<>(parts);
    program
        .keySet()
        .removeIf(
            field -> !field.matches("image|job\\.(jarURI|entryClass|args|python\\..*|sql\\..*)"));
    return hash(program);
  }

  private static String hash(Map<String, String> parts) {
    try {
      byte[] text = CanonicalText.ofMap(parts).getBytes(UTF_8);
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(text);
      return HexFormat.of().formatHex(digest).substring(0, ID_LENGTH);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java has SHA-256", e);
    }
  }

  List<String> changedFields(Fingerprint other) {
    return Stream.concat(parts.keySet().stream(), other.parts.keySet().stream())
        .filter(field -> !Objects.equals(parts.get(field), other.parts.get(field)))
        .flatMap(field -> sources(field, other))
        .map(field -> "spec." + field)
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * A role's pod template is hashed after merging, but users want to know which field they changed.
   */
  private Stream<String> sources(String field, Fingerprint other) {
    for (Role role : Role.values()) {
      if (field.equals(role.field() + ".podTemplate")) {
        boolean common = !Objects.equals(spec.podTemplate(), other.spec.podTemplate());
        boolean own = !role.podTemplate(spec).equals(role.podTemplate(other.spec));
        if (common && own) {
          return Stream.of("podTemplate", field);
        }
        return Stream.of(own ? field : common ? "podTemplate" : "flinkConfiguration");
      }
    }
    String block = field.split("\\.resource\\.", -1)[0];
    return Stream.of(!block.equals(field) && usesResources(block) ? block + ".resources" : field);
  }

  private boolean usesResources(String block) {
    ProcessSpec process =
        switch (block) {
          case "jobManager" -> spec.jobManager();
          case "taskManager" -> spec.taskManager();
          default -> spec.submitter();
        };
    return process != null && Amounts.usesResources(process);
  }

  private void addAll() {
    options.asMap().keySet().stream()
        .filter(Revision::includesOption)
        .forEach(key -> effectiveOptions.put(key, optionValue(key)));

    add("image", Optional.ofNullable(spec.image()));
    add("imagePullPolicy", Optional.ofNullable(spec.imagePullPolicy()));
    add("flinkVersion", Optional.ofNullable(spec.flinkVersion()));
    add("serviceAccount", Optional.ofNullable(spec.serviceAccount()));
    add("openToClients", Optional.ofNullable(spec.openToClients()).filter(open -> open));
    Optional<UpgradeOnChange> watched = Optional.ofNullable(spec.upgradeOnChange());
    add(
        "upgradeOnChange.configMaps",
        watched.map(UpgradeOnChange::configMaps).map(Fingerprint::names));
    add("upgradeOnChange.secrets", watched.map(UpgradeOnChange::secrets).map(Fingerprint::names));
    addProgram();
    addScale();
    for (Role role : Role.values()) {
      addResources(
          role.field(),
          role.process(spec),
          role.kubernetesOption("cpu.amount"),
          role.memoryOption("process.size"));
      add(role.field() + ".podTemplate", Optional.of(template(role)));
      addTree(role.field() + ".volumeClaimTemplates", Optional.of(role.volumeClaimTemplates(spec)));
    }
    addSubmitter();
    add("logConfiguration", Optional.ofNullable(spec.logConfiguration()).map(CanonicalText::ofMap));
    add("flinkConfigurationFrom", Optional.of(CanonicalText.ofMap(secretSources())));
    add("flinkConfiguration", Optional.of(CanonicalText.ofMap(effectiveOptions)));
  }

  private static String names(List<String> names) {
    return names.stream().map(String::valueOf).distinct().sorted().collect(Collectors.joining(","));
  }

  private void addProgram() {
    Optional<JobSpec> job = Optional.ofNullable(spec.job());
    add("job.jarURI", job.map(JobSpec::jarURI).map(uri -> JarPaths.parse(uri).orElse(uri)));
    add("job.entryClass", job.map(JobSpec::entryClass));
    add("job.args", job.map(JobSpec::args).map(CanonicalText::ofList));
    Optional<PythonSpec> python = job.map(JobSpec::python);
    add("job.python.file", python.map(PythonSpec::file));
    add("job.python.module", python.map(PythonSpec::module));
    add("job.python.files", python.map(PythonSpec::files).map(CanonicalText::ofList));
    add("job.python.interpreter", python.map(PythonSpec::interpreter));
    Optional<SqlSpec> sql = job.map(JobSpec::sql);
    add("job.sql.script", sql.map(SqlSpec::script));
    add(
        "job.sql.configMapKeyRef.name",
        sql.map(SqlSpec::configMapKeyRef).map(ConfigMapKeyRef::name));
    add("job.sql.configMapKeyRef.key", sql.map(SqlSpec::configMapKeyRef).map(ConfigMapKeyRef::key));
    add("job.sql.variables", sql.map(SqlSpec::variables).map(Fingerprint::variables));
  }

  private static String variables(List<SqlVariable> variables) {
    Map<String, String> values = new TreeMap<>();
    for (SqlVariable variable : variables) {
      SecretKeyRef source = variable.secretKeyRef();
      values.put(
          String.valueOf(variable.name()),
          source == null ? "=" + variable.value() : "@" + source.name() + "/" + source.key());
    }
    return CanonicalText.ofMap(values);
  }

  private void addSubmitter() {
    Optional<SubmitterSpec> submitter = Optional.ofNullable(spec.submitter());
    addResources("submitter", submitter.map(ProcessSpec.class::cast), "", "");
    addTree("submitter.podTemplate", submitter.map(SubmitterSpec::podTemplate));
    add("submitter.keepAlive", submitter.map(SubmitterSpec::keepAlive).filter(alive -> alive));
  }

  private void addScale() {
    Optional<Integer> taskManagers = Role.TASK_MANAGER.replicas(spec);
    Optional<Integer> parallelism =
        Optional.ofNullable(spec.job())
            .map(JobSpec::parallelism)
            .filter(given -> given > 0 && taskManagers.isEmpty());
    add("jobManager.replicas", Role.JOB_MANAGER.replicas(spec).filter(count -> count != 1));
    add("taskManager.replicas", taskManagers, OptionKeys.PARALLELISM);
    add("job.parallelism", parallelism, OptionKeys.PARALLELISM);
  }

  private void addResources(
      String block, Optional<ProcessSpec> process, String cpuOption, String memoryOption) {
    Amounts amounts = Amounts.of(process.orElse(null));
    add(block + ".resource.cpu", amounts.cpu().map(BigDecimal::toPlainString), cpuOption);
    add(block + ".resource.memory", amounts.memory(), memoryOption);
    if (process.filter(Amounts::usesResources).isEmpty()) {
      addTree(block + ".resource.ephemeralStorage", Optional.of(amounts.others()));
      return;
    }
    Map<String, String> rest = new TreeMap<>();
    amounts.cpuLimit().ifPresent(limit -> rest.put("cpu", limit.toPlainString()));
    amounts.memoryLimit().ifPresent(limit -> rest.put("memory", limit.toString()));
    if (!amounts.others().isEmpty()) {
      rest.put("others", CanonicalText.ofTemplate(amounts.others()));
    }
    add(block + ".resources", Optional.of(CanonicalText.ofMap(rest)));
  }

  private void addTree(String field, Optional<JsonNode> tree) {
    add(field, tree.filter(given -> !given.isEmpty()).map(CanonicalText::ofTemplate));
  }

  private void add(String field, Optional<?> value, String... overriddenOptions) {
    value
        .map(Object::toString)
        .filter(text -> !text.isEmpty())
        .ifPresent(
            text -> {
              parts.put(field, text);
              Stream.of(overriddenOptions).forEach(effectiveOptions::remove);
            });
  }

  /** Only options whose type is certain are normalised: to a job, 1g and 1024m may differ. */
  private String optionValue(String key) {
    String text = options.get(key).orElseThrow();
    if (key.matches("(job|task)manager\\.memory\\..*\\.(size|min|max)")) {
      return bytes(text);
    } else if (key.matches("kubernetes\\.(job|task)manager\\.cpu\\.amount")) {
      return Cpus.parse(text).map(BigDecimal::toPlainString).orElse(text);
    } else if (key.matches("kubernetes\\.(job|task)manager\\.(cpu|memory)\\.limit-factor")) {
      return options
          .decimal(key)
          .map(BigDecimal::valueOf)
          .map(CanonicalText::ofNumber)
          .orElse(text);
    }
    return text;
  }

  private static String bytes(String size) {
    return Sizes.parse(size).stream().mapToObj(Long::toString).findAny().orElse(size);
  }

  /**
   * If the spec does not say how lists merge, the operator's defaults may. Both results then count,
   * since either way of merging can hide a change that the other shows.
   */
  private String template(Role role) {
    List<String> merged =
        options
            .flag(OptionKeys.MERGE_BY_NAME)
            .map(Stream::of)
            .orElse(Stream.of(false, true))
            .map(byName -> CanonicalText.ofTemplate(merge(role, byName)))
            .distinct()
            .toList();
    return CanonicalText.ofList(merged);
  }

  private JsonNode merge(Role role, boolean byName) {
    JsonNode how = JsonNodeFactory.instance.objectNode().put(OptionKeys.MERGE_BY_NAME, byName);
    return PodTemplates.merged(role, spec, Defaults.NONE, FlinkOptions.of(how));
  }

  private Map<String, String> secretSources() {
    Map<String, String> sources = new TreeMap<>();
    List<SecretOption> secrets = spec.flinkConfigurationFrom();
    for (SecretOption secret : secrets == null ? List.<SecretOption>of() : secrets) {
      SecretKeyRef source = secret.secretKeyRef();
      sources.put(
          Spellings.newest(String.valueOf(secret.option())),
          source == null ? "" : source.name() + "/" + source.key());
    }
    return sources;
  }
}
