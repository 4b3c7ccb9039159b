package dev.baton.operator.observe.poll;

import dev.baton.operator.observation.TaskFailure;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Tells from a stack trace whether a failure will pass. Flink does not say, and puts the same
 * wrappers around every cause. A wrong answer costs a rollback or time, and never state.
 */
final class FailureKinds {
  private static final Pattern EXCEPTION =
      Pattern.compile(
          "(?m)^(?:Caused by: )?(?:org\\.apache\\.flink\\.util\\.SerializedThrowable: )*+((?:[a-z]\\w*\\.)++[\\w$]++)(.*)");

  private static final Pattern PERMANENT =
      Pattern.compile(
          "org\\.apache\\.flink\\.util\\.StateMigrationException|java\\.io\\.InvalidClassException"
              + "|java\\.lang\\.(ClassNotFoundException|(Linkage|NoClassDefFound|NoSuchMethod|NoSuchField|AbstractMethod"
              + "|IncompatibleClassChange|IllegalAccess|Verify|ClassFormat|UnsupportedClassVersion)Error)");

  /** Throws an IllegalStateException when a state has become another kind, as a value a list. */
  private static final String CHANGED_KIND_OF_STATE = ".checkStateMetaInfo(";

  private static final Pattern OF_SURROUNDINGS =
      Pattern.compile(
          "java\\.io\\.(IO|FileNotFound|InterruptedIO)Exception|javax?\\.net\\..*(?<!URISyntaxException|MalformedURLException)|java\\.nio\\.(channels|file)\\..*"
              + "|java\\.sql\\.SQL(Transient|Recoverable).*|(com\\.amazonaws|software\\.amazon|com\\.azure|com\\.google\\.cloud|org\\.apache\\.hadoop)\\..*"
              + "|.*(Timeout|TimedOut|Connect|Connection|Disconnect|Network|Transport|Unavailable|Unreachable|NoResourceAvailable|Checkpoint|NativeIo)Exception");

  /** An answer that a path, a host or a right does not exist, where an outage gives no answer. */
  private static final Pattern WRONG_NAME_OR_RIGHT =
      Pattern.compile(
          "(java\\.io\\.FileNotFound|java\\.net\\.UnknownHost|java\\.nio\\.file\\."
              + "(AccessDenied|NoSuchFile|NotDirectory|FileAlreadyExists|InvalidPath))Exception.*"
              + "|.*(Permission denied|Read-only file system|Not a directory|Mkdirs failed|Status Code: 40[134]).*");

  /** A frame of the code that reads and writes state, whose storage the old version shares. */
  private static final Pattern IN_STATE_STORAGE =
      Pattern.compile(
          "\tat org\\.apache\\.flink\\.(runtime\\.(state|checkpoint|blob)|state|contrib\\.streaming\\.state|changelog)\\.");

  /** What Flink itself says when it has lost a TaskManager, or too many checkpoints have failed. */
  private static final Pattern FLINKS_OWN_WORDS =
      Pattern.compile(
          "(?i).*(TaskExecutor|TaskManager|task manager|JobManager|Releasing slot|checkpoint tolerable failure).*");

  private FailureKinds() {}

  static TaskFailure.Kind of(String stackTrace) {
    List<MatchResult> chain = EXCEPTION.matcher(stackTrace).results().toList();
    if (chain.stream().anyMatch(each -> PERMANENT.matcher(each.group(1)).matches())
        || stackTrace.contains(CHANGED_KIND_OF_STATE)) {
      return TaskFailure.Kind.PERMANENT;
    }
    if (chain.isEmpty()) {
      return TaskFailure.Kind.OTHER;
    }
    MatchResult root = chain.get(chain.size() - 1);
    if (WRONG_NAME_OR_RIGHT.matcher(root.group(1) + root.group(2)).matches()
        && !IN_STATE_STORAGE.matcher(stackTrace).find()) {
      return TaskFailure.Kind.OTHER;
    }
    boolean flinksOwn =
        root.group(1).matches("org\\.apache\\.flink\\..*|java\\.lang\\.Exception")
            && FLINKS_OWN_WORDS.matcher(root.group(2)).matches();
    return flinksOwn || OF_SURROUNDINGS.matcher(root.group(1)).matches()
        ? TaskFailure.Kind.SURROUNDINGS
        : TaskFailure.Kind.OTHER;
  }
}
