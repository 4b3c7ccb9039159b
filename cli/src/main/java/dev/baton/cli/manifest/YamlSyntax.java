package dev.baton.cli.manifest;

import java.util.Optional;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.ScannerException;
import org.yaml.snakeyaml.scanner.ScannerImpl;

/** Rewrites the two pieces of syntax that kubectl's parser accepts and SnakeYAML does not. */
final class YamlSyntax {
  private YamlSyntax() {}

  static LoaderOptions options() {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    options.setNestingDepthLimit(YamlDocument.DEEPEST);
    // No tag is ever turned into a class.
    options.setTagInspector(tag -> true);
    return options;
  }

  /**
   * Returns the text rewritten where the parser failed, if that is at a tab between two tokens or
   * at an escaped apostrophe. Only the parser knows whether such a character is part of a value.
   */
  static Optional<String> rewritten(String text, ScannerException failure) {
    Mark mark = failure.getProblemMark();
    int at = text.offsetByCodePoints(0, mark.getIndex());
    String before = text.substring(0, at);
    if (text.startsWith("\\'", at - 1) && failure.getProblem().contains("escape")) {
      return Optional.of(text.substring(0, at - 1) + text.substring(at));
    }
    if (!text.startsWith("\t", at)) {
      return Optional.empty();
    }
    boolean indents = before.substring(before.lastIndexOf('\n') + 1).matches("[ -]*");
    return indents && !endsInBrackets(before)
        ? Optional.empty()
        : Optional.of(before + text.substring(at).replaceFirst("\t[\t ]*", " "));
  }

  private static boolean endsInBrackets(String text) {
    int open = 0;
    for (ScannerImpl tokens = new ScannerImpl(new StreamReader(text), options());
        tokens.checkToken(); ) {
      open +=
          switch (tokens.getToken().getTokenId()) {
            case FlowMappingStart, FlowSequenceStart -> 1;
            case FlowMappingEnd, FlowSequenceEnd -> -1;
            default -> 0;
          };
    }
    return open > 0;
  }
}
