package dev.baton.operator.observe.session;

import dev.baton.operator.render.Owner;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Holds the state of each session cluster for its jobs, so that they need no caches of their own.
 * It may be one pass old, so a job must not conclude from it that pods are gone.
 */
public final class SessionBoard {

  private final Map<String, SessionView> views = new ConcurrentHashMap<>();
  private final Map<Owner, Runnable> subscribers = new ConcurrentHashMap<>();

  Optional<SessionView> read(Owner job) {
    return Optional.ofNullable(views.get(key(job.namespace(), job.session())));
  }

  public void post(SessionView view) {
    Owner session = view.owner();
    if (!view.equals(views.put(key(session.namespace(), session.name()), view))) {
      wakeJobsOf(session);
    }
  }

  public void subscribe(Owner job, Runnable onChange) {
    subscribers.put(job, onChange);
  }

  /** Forgets a session or a job. */
  public void leave(Owner owner) {
    subscribers.remove(owner);
    String key = key(owner.namespace(), owner.name());
    SessionView view = views.get(key);
    if (view != null && view.owner().equals(owner) && views.remove(key, view)) {
      wakeJobsOf(owner);
    }
  }

  private void wakeJobsOf(Owner session) {
    subscribers.forEach(
        (job, onChange) -> {
          if (job.namespace().equals(session.namespace()) && session.name().equals(job.session())) {
            onChange.run();
          }
        });
  }

  private static String key(String namespace, @Nullable String name) {
    return namespace + "/" + name;
  }
}
