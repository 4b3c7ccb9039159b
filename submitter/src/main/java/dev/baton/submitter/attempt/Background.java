package dev.baton.submitter.attempt;

/** Starts the submitter's threads. */
public final class Background {
  private Background() {}

  /** The thread is no daemon, since threads that the user's main() starts would inherit that. */
  public static void start(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(false);
    thread.start();
  }
}
