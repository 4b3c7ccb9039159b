package dev.baton.cli.terminal;

/** Ends a command with a message that names the cause and the fix, and no stack trace. */
public final class CommandFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public CommandFailure(String message) {
    super(message, null, false, false);
  }
}
