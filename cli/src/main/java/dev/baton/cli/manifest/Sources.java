package dev.baton.cli.manifest;

import dev.baton.cli.terminal.CommandFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds what kubectl's -f names: files, directories, patterns, URLs and the standard input. */
public final class Sources {
  private Sources() {}

  public static List<Document> read(List<String> names, boolean recursive) {
    return names.stream()
        .flatMap(name -> Files.exists(Path.of(name)) ? Stream.of(name) : Stream.of(name.split(",")))
        .flatMap(name -> read(name, recursive).stream())
        .toList();
  }

  private static List<Document> read(String name, boolean recursive) {
    if (name.equals("-")) {
      return Document.read("the input", System.in);
    }
    if (name.matches("https?://.*")) {
      return download(name);
    }
    List<Document> documents = new ArrayList<>();
    try {
      for (Path match : matches(Path.of(name))) {
        for (Path file : files(match, recursive)) {
          try (InputStream in = Files.newInputStream(file)) {
            documents.addAll(Document.read(file.toString(), in));
          }
        }
      }
    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
      throw new CommandFailure(
          name + (e instanceof NoSuchFileException ? " does not exist" : " cannot be read: " + e));
    }
    return documents;
  }

  private static List<Document> download(String url) {
    // A user's password and a query may be secrets, and the exception's message repeats them.
    String shown = url.replaceFirst("\\?.*", "").replaceFirst("//[^/]*@", "//");
    try (InputStream in = URI.create(url).toURL().openStream()) {
      return Document.read(shown, in);
    } catch (IOException | IllegalArgumentException e) {
      throw new CommandFailure(shown + " cannot be fetched: " + e.getClass().getSimpleName());
    }
  }

  /** The path itself, unless it does not exist and is a pattern that matches others. */
  private static List<Path> matches(Path path) throws IOException {
    if (Files.exists(path) || !path.toString().matches(".*[*?\\[].*")) {
      return List.of(path);
    }
    List<Path> found = new ArrayList<>();
    for (Path parent :
        path.getParent() == null ? List.of(Path.of("")) : matches(path.getParent())) {
      if (Files.isDirectory(parent)) {
        try (DirectoryStream<Path> entries =
            Files.newDirectoryStream(parent, path.getFileName().toString())) {
          entries.forEach(found::add);
        }
      }
    }
    return found.isEmpty() ? List.of(path) : found.stream().sorted().toList();
  }

  private static List<Path> files(Path path, boolean recursive) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    // Files.walk does not follow a symbolic link, but does enter "link/.".
    try (Stream<Path> listing =
        Files.walk(
            Files.isSymbolicLink(path) ? path.resolve(".") : path,
            recursive ? Integer.MAX_VALUE : 1)) {
      return listing
          .filter(file -> file.toString().matches(".*\\.(yaml|yml|json)"))
          .filter(file -> !Files.isDirectory(file))
          .sorted()
          .toList();
    }
  }
}
