package dev.baton.submitter.program;

import dev.baton.submitter.report.Causes;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Makes the JVM end at once on SIGTERM, and never because user code calls System.exit. */
public final class Exits {
  private Exits() {}

  /** Replaces the orderly shutdown, which {@link #onSystemExit} may be holding up. */
  public static void onSigterm(Runnable action) throws ReflectiveOperationException {
    // Every JVM has sun.misc.Signal, but javac hides it when it compiles for an older release.
    Class<?> signal = Class.forName("sun.misc.Signal");
    Class<?> handler = Class.forName("sun.misc.SignalHandler");
    Object proxy =
        Proxy.newProxyInstance(
            Exits.class.getClassLoader(),
            new Class<?>[] {handler},
            (self, method, arguments) -> {
              if (method.getDeclaringClass() == Object.class) {
                return method.invoke(action, arguments);
              }
              action.run();
              return null;
            });
    signal
        .getMethod("handle", signal, handler)
        .invoke(null, signal.getConstructor(String.class).newInstance("TERM"), proxy);
  }

  /**
   * Reports a call of System.exit and keeps the JVM alive. A JVM runs on until its last shutdown
   * hook returns, so this needs no SecurityManager, which newer Java versions refuse.
   */
  public static void onSystemExit(Consumer<String> report) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> holdIfCalled(report), "baton-exit-trap"));
  }

  private static void holdIfCalled(Consumer<String> report) {
    for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
      if (Arrays.stream(stack).anyMatch(Exits::isExit)) {
        report.accept(
            "The program called System.exit before executing a job"
                + Causes.userFrames(stack)
                + ". The submitter's log may say why.");
        new Semaphore(0).acquireUninterruptibly();
      }
    }
  }

  private static boolean isExit(StackTraceElement frame) {
    return frame.getClassName().equals("java.lang.Runtime") && frame.getMethodName().equals("exit");
  }
}
