package dev.baton.submitter.graph;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The texts and the classes that one class file mentions. The ASM in Flink is not used, since it
 * refuses a class that was compiled for a later Java than it knows.
 */
final class ClassConstants {
  /** The tags of the constant pool, from section 4.4 of the JVM's specification. */
  private static final int UTF8 = 1;

  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int CLASS = 7;
  private static final int STRING = 8;
  private static final int METHOD_HANDLE = 15;
  private static final int METHOD_TYPE = 16;
  private static final int MODULE = 19;
  private static final int PACKAGE = 20;

  final Set<String> texts;
  final Set<String> classes;

  private ClassConstants(Set<String> texts, Set<String> classes) {
    this.texts = Collections.unmodifiableSet(texts);
    this.classes = Collections.unmodifiableSet(classes);
  }

  /** A class without a file, such as a generated one, mentions nothing. */
  static ClassConstants of(String className, ClassLoader loader) throws IOException {
    try (InputStream file = loader.getResourceAsStream(className.replace('.', '/') + ".class")) {
      return file == null
          ? new ClassConstants(Collections.emptySet(), Collections.emptySet())
          : read(new DataInputStream(new BufferedInputStream(file)));
    }
  }

  private static ClassConstants read(DataInputStream in) throws IOException {
    long unusedMagicAndVersion = in.readLong();
    String[] pool = new String[in.readUnsignedShort()];
    List<Integer> texts = new ArrayList<>();
    List<Integer> classes = new ArrayList<>();
    int index = 1;
    while (index < pool.length) {
      int tag = in.readUnsignedByte();
      if (tag == UTF8) {
        pool[index] = in.readUTF();
      } else if (tag == STRING) {
        texts.add(in.readUnsignedShort());
      } else if (tag == CLASS) {
        classes.add(in.readUnsignedShort());
      } else {
        in.readFully(new byte[sizeInBytes(tag)]);
      }
      index += tag == LONG || tag == DOUBLE ? 2 : 1;
    }
    return new ClassConstants(
        texts.stream().map(at -> pool[at]).collect(Collectors.toSet()),
        classes.stream().map(at -> pool[at].replace('/', '.')).collect(Collectors.toSet()));
  }

  private static int sizeInBytes(int tag) {
    switch (tag) {
      case LONG:
      case DOUBLE:
        return 8;
      case METHOD_HANDLE:
        return 3;
      case METHOD_TYPE:
      case MODULE:
      case PACKAGE:
        return 2;
      default:
        return 4;
    }
  }
}
