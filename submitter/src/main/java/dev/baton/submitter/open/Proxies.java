package dev.baton.submitter.open;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Implements interfaces of Flink's runtime, whose methods differ from one version to the next. */
final class Proxies {
  private Proxies() {}

  static <T> T of(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  /** Acts as the target, except that the methods of this name return the given result. */
  static <T> T overriding(Class<T> type, T target, String name, Object result) {
    return of(
        type,
        (proxy, method, arguments) ->
            method.getName().equals(name) ? result : call(target, method, arguments));
  }

  /** Throws what the method throws, without reflection's wrapper. */
  static @Nullable Object call(Object target, Method method, Object @Nullable [] arguments)
      throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }
}
