package dev.baton.testjob;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Files through which a test and one version of the job, known by its label, talk to each other:
 * the test switches faults, and the job leaves notes.
 */
public final class Switchboard implements Serializable {
  private static final long serialVersionUID = 1;

  private final String directory;
  private final String label;

  public Switchboard(String directory, String label) {
    this.directory = directory;
    this.label = label;
  }

  public void switchOn(Fault fault) {
    note(fault.name(), "");
  }

  /** Makes tasks throw an exception with this message. */
  public void crashWith(String message) {
    note("crash-message", message);
    switchOn(Fault.CRASH);
  }

  public void switchOff(Fault fault) {
    try {
      Files.deleteIfExists(file(fault.name()));
      Files.deleteIfExists(file(fault + ".struck"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether the job has run into the fault since it was switched on. */
  public boolean hasStruck(Fault fault) {
    return Files.exists(file(fault + ".struck"));
  }

  public Optional<String> readNote(String name) {
    try {
      return Files.exists(file(name))
          ? Optional.of(Files.readString(file(name)))
          : Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void note(String name, String text) {
    try {
      Files.writeString(file(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether the fault is on. If it is, the test gets to know that the job ran into it. */
  boolean strikes(Fault fault) {
    if (!Files.exists(file(fault.name()))) {
      return false;
    }
    if (!hasStruck(fault)) {
      note(fault + ".struck", "");
    }
    return true;
  }

  void holdWhile(Fault fault) throws InterruptedException {
    while (strikes(fault)) {
      Thread.sleep(50);
    }
  }

  private Path file(String name) {
    return Path.of(directory, label + "." + name);
  }
}
