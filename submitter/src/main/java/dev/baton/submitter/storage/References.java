package dev.baton.submitter.storage;

import dev.baton.submitter.report.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.core.fs.Path;

/**
 * The names of the directories that some snapshots refer to. A snapshot's metadata spells out the
 * path of every file outside its own directory, in every format and state backend so far, so
 * reading it as text misses none. A name that occurs by chance only keeps a directory for longer.
 */
public final class References {
  private static final Pattern NAME =
      Pattern.compile("((?<!baton-)[0-9a-f]{32}|savepoint-[0-9a-f]{6}-[0-9a-f]{12})/");
  private static final int OVERLAP = 64;
  private static final Pattern CHECKPOINT = Pattern.compile("chk-\\d{1,18}");
  private static final int MAX_LISTINGS = 50;

  private final Set<String> names = new HashSet<>();

  public boolean contains(String name) {
    return names.contains(name);
  }

  /** Adds the directories that are part of the path. */
  public void addPath(String path) {
    addText(path + "/");
  }

  /**
   * Adds what a snapshot refers to or, for a run's checkpoint directory, what its checkpoints do.
   * Returns whether there was a snapshot.
   */
  public boolean addSnapshotsAt(String location) throws IOException {
    Path path = new Path(location);
    if (addMetadata(
        path.getName().equals(Snapshot.METADATA) ? path : new Path(path, Snapshot.METADATA))) {
      return true;
    }
    List<Path> previous = null;
    // A live job replaces checkpoints as we read, so only the same listing twice means "none".
    for (int round = 0; round < MAX_LISTINGS; round++) {
      List<Path> listing = StoredFiles.subdirectories(path, CHECKPOINT);
      boolean found = false;
      for (Path checkpoint : listing) {
        found |= addMetadata(new Path(checkpoint, Snapshot.METADATA));
      }
      if (found || listing.isEmpty() || listing.equals(previous)) {
        return found;
      }
      previous = listing;
    }
    throw new Problem("No checkpoint in " + location + " stayed long enough to be read.");
  }

  private boolean addMetadata(Path file) throws IOException {
    try (InputStream in = StoredFiles.open(file)) {
      if (in == null) {
        return false;
      }
      byte[] buffer = new byte[1 << 16];
      String tail = "";
      for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
        String text = tail + new String(buffer, 0, read, StandardCharsets.ISO_8859_1);
        addText(text);
        tail = text.substring(Math.max(0, text.length() - OVERLAP));
      }
      return true;
    }
  }

  private void addText(String text) {
    for (Matcher name = NAME.matcher(text); name.find(); ) {
      names.add(name.group(1));
    }
  }
}
