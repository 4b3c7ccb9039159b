package dev.baton.cli.command;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.baton.api.config.Defaults;
import dev.baton.cli.job.LiveJob;
import dev.baton.cli.job.PlannedContents;
import dev.baton.cli.job.SpecCheck;
import dev.baton.cli.manifest.Document;
import dev.baton.cli.manifest.ManifestValidator;
import dev.baton.cli.terminal.Terminal;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "check",
    description =
        "Runs the image, main() and the check against the job's state on the cluster. Touches no running job, and fails if the upgrade would stall.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Check implements Callable<Integer> {
  @ParentCommand RootCommand parent;
  @Mixin InputOptions input;
  @Mixin TimeoutOption timeout;
  @Mixin OutputOption output;

  @Option(
      names = "--open-operators",
      description =
          "Also initializes and opens the stateful operators, but for sources and sinks, to find a changed state type or a failing open(). Their open() then runs beside the live job.")
  boolean openOperators;

  /**
   * The result for one resource.
   *
   * @param check null for an invalid spec, and for a session cluster, which has no job to check
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Item(@JsonUnwrapped ValidationResult validation, SpecCheck.@Nullable Result check) {
    boolean passes() {
      return validation.valid() && (check == null || check.passed());
    }
  }

  @Override
  public Integer call() {
    List<Document> documents = input.documents();
    List<Item> items =
        input.batonResources(documents).stream()
            .filter(document -> !document.kind().equals("FlinkStateSnapshot"))
            .map(document -> check(document, documents))
            .toList();
    output.print(parent.terminal(), Map.of("items", items), () -> items.forEach(this::print));
    return items.stream().allMatch(Item::passes) ? 0 : 1;
  }

  private Item check(Document file, List<Document> documents) {
    String namespace = parent.namespaceOf(file.json());
    Optional<LiveJob> live = LiveJob.find(parent.client(), file.kind(), namespace, file.name());
    Defaults defaults =
        input.defaults().or(() -> live.flatMap(LiveJob::operatorDefaults)).orElse(Defaults.NONE);
    ValidationResult validation =
        ValidationResult.of(
            file, ManifestValidator.of(file, live.map(LiveJob::spec).orElse(null), defaults));
    return new Item(
        validation,
        validation.valid() && file.json().at("/spec/job").isObject()
            ? SpecCheck.run(
                PlannedContents.of(parent.client(), namespace, documents),
                file,
                openOperators,
                timeout.limit)
            : null);
  }

  private void print(Item item) {
    Terminal terminal = parent.terminal();
    PrintWriter out = terminal.out();
    out.println(item.validation().resource());
    item.validation().print(terminal, out);
    SpecCheck.Result check = item.check();
    if (check != null) {
      out.println(
          "  "
              + terminal.paint(
                  check.passed() ? Terminal.Tone.GOOD : Terminal.Tone.BAD, check.reason() + ":")
              + " "
              + check.message());
    } else if (item.validation().valid()) {
      out.println("  It is valid. A session cluster has no job to check.");
    }
  }
}
