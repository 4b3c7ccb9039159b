package dev.baton.testjob;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.TableAlreadyExistException;
import org.apache.flink.table.factories.CatalogFactory;

/**
 * A catalog that outlives the program: each file in its {@code path} is a table, and dropping the
 * table deletes the file.
 */
public final class DirectoryCatalogFactory implements CatalogFactory {
  private static final String DATABASE = "default";
  private static final ConfigOption<String> PATH =
      ConfigOptions.key("path").stringType().noDefaultValue();

  @Override
  public String factoryIdentifier() {
    return "directory";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(PATH);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public Catalog createCatalog(Context context) {
    Path directory = Path.of(context.getOptions().get(PATH.key()));
    Catalog tables = read(context.getName(), directory);
    // Not a subclass, which would pass for a catalog in memory.
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals("dropTable")) {
            Files.deleteIfExists(directory.resolve(((ObjectPath) arguments[0]).getObjectName()));
          }
          try {
            return method.invoke(tables, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return (Catalog)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Catalog.class}, handler);
  }

  private static Catalog read(String name, Path directory) {
    Catalog tables = new GenericInMemoryCatalog(name, DATABASE);
    CatalogTable table =
        CatalogTable.newBuilder()
            .schema(Schema.newBuilder().column("n", "BIGINT").build())
            .options(Map.of("connector", "blackhole"))
            .build();
    try {
      for (String file : directory.toFile().list()) {
        tables.createTable(new ObjectPath(DATABASE, file), table, false);
      }
    } catch (TableAlreadyExistException | DatabaseNotExistException e) {
      throw new IllegalStateException(e);
    }
    return tables;
  }
}
