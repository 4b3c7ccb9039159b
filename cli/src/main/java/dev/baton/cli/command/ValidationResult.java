package dev.baton.cli.command;

import dev.baton.api.validation.Finding;
import dev.baton.api.validation.Findings;
import dev.baton.cli.manifest.Document;
import dev.baton.cli.terminal.Terminal;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;

/** The result of validating one resource in a file. Its fields are printed by -o. */
record ValidationResult(
    String source, String resource, boolean valid, List<String> errors, List<String> warnings) {
  static ValidationResult of(Document document, Findings findings) {
    return new ValidationResult(
        document.source(),
        document.title(),
        findings.errors().isEmpty(),
        findings.errors().stream().map(Finding::toString).toList(),
        Stream.concat(document.warnings().stream(), findings.warnings().stream())
            .map(warning -> Terminal.printable(warning.toString()))
            .toList());
  }

  void print(Terminal terminal, PrintWriter to) {
    boolean painted = to.equals(terminal.out());
    errors.forEach(
        error ->
            to.println(
                "  "
                    + (painted ? terminal.paint(Terminal.Tone.BAD, "error:") : "error:")
                    + " "
                    + error));
    warnings.forEach(
        warning ->
            to.println(
                "  "
                    + (painted ? terminal.paint(Terminal.Tone.BUSY, "warning:") : "warning:")
                    + " "
                    + warning));
  }
}
