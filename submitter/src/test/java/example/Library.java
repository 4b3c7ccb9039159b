package example;

/** Stands for a library in Flink's lib. The job's jar holds another version of it. */
public final class Library {
  private Library() {}

  public static String version() {
    return "flink's";
  }
}
