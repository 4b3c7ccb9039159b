package dev.baton.api.config;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** A path inside a container, normalised. Unlike {@code java.nio.file.Path}, it takes any text. */
public record ContainerPath(List<String> segments) {
  public static ContainerPath of(String path) {
    Deque<String> segments = new ArrayDeque<>();
    for (String segment : path.split("/", -1)) {
      if (segment.equals("..")) {
        segments.pollLast();
      } else if (!segment.isEmpty() && !segment.equals(".")) {
        segments.add(segment);
      }
    }
    return new ContainerPath(List.copyOf(segments));
  }

  /** Whether this is the given directory or lies under it. */
  public boolean isWithin(ContainerPath directory) {
    int depth = directory.segments.size();
    return segments.size() >= depth && segments.subList(0, depth).equals(directory.segments);
  }

  public boolean overlaps(ContainerPath other) {
    return isWithin(other) || other.isWithin(this);
  }
}
