package dev.baton.operator.observe.session;

import dev.baton.operator.render.Owner;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Where each session cluster tells its jobs how it stands. That spares them caches of their own.
 * What they read here may be a pass old, so no fence rests on it.
 */
public final class SessionBoard {

  private final Map<String, SessionView> views = new ConcurrentHashMap<>();
  private final Map<Owner, Runnable> readers = new ConcurrentHashMap<>();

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
    readers.put(job, onChange);
  }

  /** Forgets a session or a job. */
  public void leave(Owner owner) {
    readers.remove(owner);
    String key = key(owner.namespace(), owner.name());
    SessionView view = views.get(key);
    if (view != null && view.owner().equals(owner) && views.remove(key, view)) {
      wakeJobsOf(owner);
    }
  }

  private void wakeJobsOf(Owner session) {
    readers.forEach(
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
