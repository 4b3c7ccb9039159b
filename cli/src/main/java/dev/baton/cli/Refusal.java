package dev.baton.cli;

/** Ends a command with a message that names the cause and the fix, and no stack trace. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Refusal(String message) {
    super(message, null, false, false);
  }
}
