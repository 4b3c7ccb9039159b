package dev.baton.operator.observation;

/** Pods for tests that build an observation by hand. */
public final class PodViews {
  private PodViews() {}

  /** A pod on node a that nothing is wrong with. Its name is its UID and its address too. */
  public static PodView running(String name, PodView.Role role, String process) {
    return PodViewBuilder.builder()
        .name(name)
        .uid(name)
        .role(role)
        .node("a")
        .address(name)
        .process(process)
        .nodeState(NodeState.IN_SERVICE)
        .build();
  }
}
