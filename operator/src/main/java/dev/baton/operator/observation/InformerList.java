package dev.baton.operator.observation;

/** How an informer lists its objects, when it starts and when its watch has expired. */
public final class InformerList {
  /**
   * A response is in memory whole before the cache trims its objects. The ConfigMaps of 2,000
   * clusters in one response are 160 MB, which would end the operator at each start.
   */
  public static final long PAGE_SIZE = 100;

  private InformerList() {}
}
