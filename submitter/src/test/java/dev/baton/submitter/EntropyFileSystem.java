package dev.baton.submitter;

import java.net.URI;
import java.util.UUID;
import org.apache.flink.core.fs.EntropyInjectingFileSystem;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.local.LocalFileSystem;

/** Local files under the scheme "entropy", with the entropy injection of Flink's S3 plugins. */
public final class EntropyFileSystem extends LocalFileSystem
    implements EntropyInjectingFileSystem, FileSystemFactory {
  @Override
  public String getScheme() {
    return "entropy";
  }

  @Override
  public FileSystem create(URI uri) {
    return this;
  }

  @Override
  public String getEntropyInjectionKey() {
    return "_entropy_";
  }

  @Override
  public String generateEntropy() {
    return UUID.randomUUID().toString();
  }
}
