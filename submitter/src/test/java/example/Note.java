package example;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.flink.table.functions.ScalarFunction;

/** A SQL function that appends its text to a file. */
public final class Note extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  public String eval(String file, String text) throws IOException {
    Files.writeString(
        Path.of(file), text + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    return text;
  }
}
