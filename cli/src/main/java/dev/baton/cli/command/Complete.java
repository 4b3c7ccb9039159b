package dev.baton.cli.command;

import dev.baton.api.FlinkDeployment;
import dev.baton.api.FlinkSessionJob;
import dev.baton.cli.terminal.CommandFailure;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** Answers kubectl's shell completion: a candidate on each line, and then a directive. */
@Command(name = "__complete", hidden = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Complete implements Runnable {
  private static final String FILES = ":0";
  private static final String NO_FILES = ":4";

  @ParentCommand RootCommand parent;
  @CommandLine.Spec CommandSpec self;

  /** The words of the command line. The last is the one being typed. */
  @Parameters List<String> words = new ArrayList<>();

  @Override
  public void run() {
    String typed = words.isEmpty() ? "" : words.get(words.size() - 1);
    List<String> before = words.subList(0, Math.max(0, words.size() - 1));
    CommandSpec root = self.parent();
    CommandSpec command =
        before.stream()
            .map(root.subcommands()::get)
            .filter(Objects::nonNull)
            .findFirst()
            .map(CommandLine::getCommandSpec)
            .orElse(root);
    var option = before.isEmpty() ? null : command.optionsMap().get(before.get(before.size() - 1));
    boolean value = option != null && option.arity().min() > 0;
    Stream<String> candidates;
    if (option != null && value) {
      candidates =
          Stream.ofNullable(option.type().getEnumConstants())
              .flatMap(Stream::of)
              .map(choice -> choice.toString().toLowerCase(Locale.ROOT));
    } else if (typed.startsWith("-")) {
      candidates = command.options().stream().map(CommandLine.Model.OptionSpec::longestName);
    } else if (command.equals(root)) {
      candidates = root.subcommands().keySet().stream().filter(name -> !name.equals(self.name()));
    } else {
      candidates =
          command.positionalParameters().isEmpty() || command.name().equals("migrate")
              ? Stream.empty()
              : jobs(root, before);
    }
    candidates
        .filter(candidate -> candidate.startsWith(typed))
        .distinct()
        .forEach(parent.terminal().out()::println);
    parent
        .terminal()
        .out()
        .println(option != null && value && option.paramLabel().equals("FILE") ? FILES : NO_FILES);
  }

  /** Lists the jobs in the cluster and the namespace that the options typed so far select. */
  private Stream<String> jobs(CommandSpec root, List<String> before) {
    List<String> parts = before.stream().flatMap(word -> Stream.of(word.split("=", 2))).toList();
    for (int i = 0; i + 1 < parts.size(); i++) {
      var option = root.optionsMap().get(parts.get(i));
      if (option != null && option.arity().min() > 0) {
        option.setValue(option.type() == Path.class ? Path.of(parts.get(i + 1)) : parts.get(i + 1));
      }
    }
    try {
      return Stream.of(FlinkDeployment.class, FlinkSessionJob.class)
          .flatMap(kind -> parent.client().resources(kind).list().getItems().stream())
          .map(job -> job.getMetadata().getName())
          .toList()
          .stream();
    } catch (KubernetesClientException | CommandFailure unreachable) {
      return Stream.empty();
    }
  }
}
