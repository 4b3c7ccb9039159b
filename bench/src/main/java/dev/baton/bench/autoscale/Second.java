package dev.baton.bench.autoscale;

/**
 * One second of a run.
 *
 * @param load the records that arrived
 * @param parallelism of the vertex that does the work
 * @param slots of all TaskManager pods that existed, whichever cluster they were of
 * @param delay in seconds, how long the oldest record that was not yet written had waited
 */
record Second(double load, int parallelism, int slots, double delay) {
  static Second parse(String line) {
    String[] fields = line.split(",", -1);
    return new Second(
        Double.parseDouble(fields[0]),
        Integer.parseInt(fields[1]),
        Integer.parseInt(fields[2]),
        Double.parseDouble(fields[3]));
  }

  String toLine() {
    return load + "," + parallelism + "," + slots + "," + delay;
  }
}
