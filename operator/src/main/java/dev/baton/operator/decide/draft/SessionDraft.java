package dev.baton.operator.decide.draft;

import dev.baton.api.status.NextCluster;
import dev.baton.api.status.OpenCluster;
import dev.baton.api.status.Session;
import dev.baton.api.status.StartProblem;
import dev.baton.api.status.Version;
import dev.baton.operator.decide.model.Goal;
import dev.baton.operator.decide.model.Goal.StartCluster;
import dev.baton.operator.observation.SessionRole;
import dev.baton.operator.observation.SessionRole.HostedJob;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The roles of a session's clusters. A cluster is <em>next</em> while it comes up, and
 * <em>open</em> while it may hold jobs. One open cluster <em>serves</em>, which means that all jobs
 * belong on it.
 */
public final class SessionDraft {
  private final boolean exists;
  private final List<HostedJob> jobs;
  private final Instant now;

  private List<OpenCluster> open;
  private @Nullable Integer serving;
  private @Nullable NextCluster next;
  private @Nullable Version served;

  SessionDraft(@Nullable Session stored, SessionRole role, Instant now) {
    this.now = now;
    exists = stored != null || role instanceof SessionRole.SessionCluster;
    jobs = role instanceof SessionRole.SessionCluster cluster ? cluster.jobs() : List.of();
    Session session = Objects.requireNonNullElse(stored, Session.NEW);
    open = session.open();
    serving = session.serving();
    next = session.next();
    served = session.served();
  }

  /** Whether the resource is a session cluster. Any other has no jobs and no open clusters here. */
  boolean exists() {
    return exists;
  }

  /** The FlinkSessionJobs that name the session. */
  public List<HostedJob> jobs() {
    return jobs;
  }

  /** The open clusters, the oldest first. */
  public List<OpenCluster> open() {
    return open;
  }

  public Optional<OpenCluster> openWith(Version version) {
    // After a move two clusters have the same version.
    return Stream.concat(serving().stream(), open.stream())
        .filter(cluster -> cluster.version().equals(version))
        .findFirst();
  }

  public Optional<OpenCluster> serving() {
    return open.stream().filter(cluster -> serves(cluster.number())).findFirst();
  }

  public boolean serves(int cluster) {
    return Objects.equals(serving, cluster);
  }

  /** The last version that served, to which a recovery returns. */
  public @Nullable Version served() {
    return served;
  }

  /** Whether starting that version would bring back a session that is down. */
  public boolean isRecoveredBy(Version version) {
    return open.isEmpty() && version.equals(served);
  }

  public NewCluster next() {
    return new Next();
  }

  public @Nullable Session toStatus() {
    return exists ? new Session(open, serving, next, served) : null;
  }

  // The transitions, in the order in which a cluster goes through them.

  public void recordNext(int number, Version version, boolean recreate) {
    next = new NextCluster(number, version, recreate, now, null);
  }

  /** Opens the cluster that has come up, and lets it serve. */
  public void openNext(String jobManagerProcess) {
    OpenCluster cluster =
        new OpenCluster(requireNext().number(), requireNext().version(), jobManagerProcess, now);
    open = Stream.concat(open.stream(), Stream.of(cluster)).toList();
    serveFrom(cluster);
    next = null;
  }

  public void serveFrom(OpenCluster cluster) {
    serving = cluster.number();
  }

  /** Records that all jobs have moved to the cluster, so that a recovery returns to its version. */
  public void markServed(OpenCluster cluster) {
    served = cluster.version();
  }

  /** Gives an open cluster another version that differs only in its number of TaskManagers. */
  public void changeInPlace(OpenCluster cluster, Version version) {
    OpenCluster changed =
        new OpenCluster(cluster.number(), version, cluster.jobManagerProcess(), cluster.since());
    open = open.stream().map(each -> each.equals(cluster) ? changed : each).toList();
    markServed(changed);
  }

  /** While no cluster serves, the jobs stop with their state and wait. */
  public void stopServing() {
    serving = null;
  }

  public void close(OpenCluster cluster) {
    open = open.stream().filter(each -> !each.equals(cluster)).toList();
  }

  private NextCluster requireNext() {
    return Objects.requireNonNull(next, "No cluster is coming up.");
  }

  private final class Next implements NewCluster {
    @Override
    public boolean exists() {
      return next != null;
    }

    @Override
    public StartCluster goal() {
      Version version = requireNext().version();
      return new StartCluster(version, isRecoveredBy(version), openWith(version).isPresent());
    }

    @Override
    public boolean isFor(Goal goal) {
      return next != null
          && goal instanceof StartCluster start
          && start.version().equals(next.version());
    }

    @Override
    public int cluster() {
      return requireNext().number();
    }

    @Override
    public boolean recreate() {
      return requireNext().recreate();
    }

    /** A session stops its jobs as soon as it has decided to recreate their cluster. */
    @Override
    public boolean hasCostDowntime() {
      return recreate();
    }

    @Override
    public Instant waitingSince() {
      return requireNext().waitingSince();
    }

    @Override
    public @Nullable StartProblem startProblem() {
      return requireNext().obstacle();
    }

    @Override
    public void block(StartProblem problem) {
      next = requireNext().withObstacle(problem);
    }

    @Override
    public void unblock() {
      changeStrategy(recreate());
    }

    @Override
    public void changeStrategy(boolean recreate) {
      next = requireNext().restartedAt(now, recreate);
    }

    @Override
    public void discard() {
      next = null;
    }
  }
}
