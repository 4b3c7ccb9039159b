package dev.baton.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.config.Defaults;
import dev.baton.api.config.OptionKeys;
import dev.baton.api.config.OptionTree;
import dev.baton.cli.job.LiveJob;
import dev.baton.cli.terminal.CommandFailure;
import dev.baton.operator.render.RevisionRecords;
import dev.baton.operator.revision.Revision;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "rollback",
    description =
        "Puts an earlier revision's program and cluster back into the spec. The job goes on from its newest state.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Rollback implements Runnable {
  @ParentCommand RootCommand parent;
  @Mixin EditOptions edit;

  @Option(
      names = "--to-revision",
      paramLabel = "REVISION",
      description =
          "One that `history` lists. Default: the one that runs, if a change has not come through; otherwise the one that ran before it.")
  @Nullable String revision;

  @Override
  public void run() {
    LiveJob job = edit.target.find(parent);
    List<Revision> revisions =
        job.records().stream().flatMap(record -> RevisionRecords.read(record).stream()).toList();
    String id =
        revision != null
            ? revision
            : earlier(job)
                .orElseThrow(
                    () ->
                        new CommandFailure(
                            "no earlier revision of "
                                + job.title()
                                + " is known to have run; choose one from kubectl baton history with --to-revision"));
    Revision chosen =
        revisions.stream()
            .filter(each -> each.id().equals(id))
            .findFirst()
            .orElseThrow(
                () ->
                    new CommandFailure(
                        job.title() + " has no revision " + id + "; see kubectl baton history"));
    JsonNode old =
        parent.client().getKubernetesSerialization().convertValue(chosen.spec(), JsonNode.class);
    edit.apply(parent.terminal(), job, "returning to revision " + id, spec -> restore(old, spec));
  }

  private static Optional<String> earlier(LiveJob job) {
    String asked = Revision.of(job.ownSpec(), Defaults.NONE).id();
    return job.revision()
        .filter(running -> !running.equals(asked))
        .or(
            () ->
                Optional.ofNullable(job.status().current())
                    .map(run -> run.launch().previousRevision()));
  }

  /**
   * Copies the fields and options that make up a revision. The others stay, since an old
   * upgradeMode or nonce could drop the job's state.
   */
  static void restore(JsonNode old, ObjectNode spec) {
    copy(
        old,
        spec,
        "image",
        "imagePullPolicy",
        "flinkVersion",
        "serviceAccount",
        "flinkConfigurationFrom",
        "podTemplate",
        "jobManager",
        "taskManager",
        "logConfiguration",
        "openToClients",
        "submitter");
    if (spec.path("job") instanceof ObjectNode job) {
      copy(old.path("job"), job, "jarURI", "entryClass", "args", "parallelism", "python", "sql");
    }
    ObjectNode options = JsonNodeFactory.instance.objectNode();
    Predicate<OptionTree.Leaf> ofRevision =
        leaf -> Revision.includesOption(leaf.key()) || leaf.key().equals(OptionKeys.MERGE_BY_NAME);
    Stream.concat(
            OptionTree.leaves(old.get("flinkConfiguration")).stream().filter(ofRevision),
            OptionTree.leaves(spec.get("flinkConfiguration")).stream().filter(ofRevision.negate()))
        .forEach(leaf -> options.set(leaf.key(), leaf.value()));
    spec.set("flinkConfiguration", options);
  }

  private static void copy(JsonNode from, ObjectNode to, String... fields) {
    for (String field : fields) {
      if (from.hasNonNull(field)) {
        to.set(field, from.get(field));
      } else {
        to.remove(field);
      }
    }
  }
}
