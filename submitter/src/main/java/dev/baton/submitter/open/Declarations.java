package dev.baton.submitter.open;

import java.lang.reflect.Method;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.api.common.state.StateDescriptor;
import org.apache.flink.streaming.api.operators.StreamTaskStateInitializer;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Notes the states that an operator declares to its backends. Flink does not show which of the
 * restored states have been asked for, and its errors about a serializer do not name the state.
 */
final class Declarations {
  /** The interfaces that lead from the initializer to the backends. */
  private static final Pattern OBSERVED =
      Pattern.compile(
          "StreamOperatorStateContext|(CheckpointableKeyed|AsyncKeyed|Operator)StateBackend");

  /** The descriptors of Flink 2's asynchronous state. */
  private static final Pattern ASYNC_DESCRIPTOR =
      Pattern.compile("org\\.apache\\.flink\\..*\\.v2\\.\\w*StateDescriptor");

  private final Set<String> accepted = new HashSet<>();
  private final IdentityHashMap<Throwable, String> refused = new IdentityHashMap<>();
  private boolean backendsFailed;

  /** The initializer that an operator has to be given. */
  StreamTaskStateInitializer observe(StreamTaskStateInitializer initializer) {
    return (StreamTaskStateInitializer) observe(StreamTaskStateInitializer.class, initializer);
  }

  private Object observe(Class<?> type, Object target) {
    return Proxies.of(type, (proxy, method, arguments) -> call(target, method, arguments));
  }

  private @Nullable Object call(Object target, Method method, Object @Nullable [] arguments)
      throws Throwable {
    Optional<String> state = stateIn(arguments);
    Object result;
    try {
      result = Proxies.call(target, method, arguments);
    } catch (Throwable t) {
      state.ifPresent(name -> refused.put(t, name));
      backendsFailed |= method.getDeclaringClass() == StreamTaskStateInitializer.class;
      throw t;
    }
    state.ifPresent(accepted::add);
    Class<?> type = method.getReturnType();
    return result != null && OBSERVED.matcher(type.getSimpleName()).matches()
        ? observe(type, result)
        : result;
  }

  private static Optional<String> stateIn(Object @Nullable [] arguments)
      throws ReflectiveOperationException {
    for (Object argument : arguments == null ? new Object[0] : arguments) {
      if (argument instanceof StateDescriptor) {
        return Optional.of(((StateDescriptor<?, ?>) argument).getName());
      }
      if (argument != null && ASYNC_DESCRIPTOR.matcher(argument.getClass().getName()).matches()) {
        return Optional.of((String) argument.getClass().getMethod("getStateId").invoke(argument));
      }
    }
    return Optional.empty();
  }

  /**
   * Whether Flink could not create the backends, which it does before any code of the user's runs.
   */
  boolean backendsFailed() {
    return backendsFailed;
  }

  /** The states whose serializers a backend has accepted. */
  Set<String> accepted() {
    return Collections.unmodifiableSet(new HashSet<>(accepted));
  }

  /** The state whose declaration has caused this failure, if any has. */
  Optional<String> stateBehind(Throwable failure) {
    return ExceptionUtils.findThrowable(failure, refused::containsKey).map(refused::get);
  }
}
