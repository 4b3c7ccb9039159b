package dev.baton.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.spec.ConfigMapKeyRef;
import dev.baton.cli.terminal.CommandFailure;
import dev.baton.operator.observe.spec.ContentSource;
import dev.baton.operator.render.LongScripts;
import dev.baton.operator.revision.Revision;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a rollback has to add to the spec so that the job gets a revision's own SQL script, which a
 * ConfigMap may no longer hold.
 */
enum ScriptRollback {
  NOTHING,
  /** The revision has no copy of its script, so nothing can bring that back. */
  NO_COPY,
  /** The revision runs, and keeps its script once no restart is asked for. */
  WITHDRAW_RESTART,
  /** The ConfigMap holds the script again, and is read for a restart. */
  RESTART,
  /** Only the revision's record has the script. Other jobs may use the ConfigMap, so it stays. */
  PUT_INTO_SPEC;

  /**
   * @param running null if no job has run, or its record is lost
   */
  static ScriptRollback of(Revision chosen, @Nullable Revision running, ContentSource contents) {
    ConfigMapKeyRef source = chosen.scriptSource().orElse(null);
    if (source == null) {
      return NOTHING;
    }
    String name = Objects.requireNonNull(source.name());
    if (running != null
        && chosen.id().equals(running.id())
        && !chosen.watchedConfigMaps().contains(name)) {
      return WITHDRAW_RESTART;
    }
    String script = chosen.contents().script();
    if (script == null) {
      return NO_COPY;
    }
    if (contents
        .configMap(name)
        .filter(data -> script.equals(data.texts().get(source.key())))
        .isEmpty()) {
      if (LongScripts.isLong(script)) {
        throw new CommandFailure(
            "the script of revision "
                + chosen.id()
                + " is too long for spec.job.sql.script; put it back into the ConfigMap "
                + name
                + ", and run this again");
      }
      return PUT_INTO_SPEC;
    }
    return running != null && script.equals(running.contents().script()) ? NOTHING : RESTART;
  }

  void apply(Revision chosen, ObjectNode spec, long nonce) {
    switch (this) {
      case NOTHING, NO_COPY -> {}
      case WITHDRAW_RESTART -> spec.remove("restartNonce");
      case RESTART -> spec.put("restartNonce", nonce);
      case PUT_INTO_SPEC ->
          spec.withObject("/job/sql")
              .put("script", chosen.contents().script())
              .remove("configMapKeyRef");
    }
  }
}
