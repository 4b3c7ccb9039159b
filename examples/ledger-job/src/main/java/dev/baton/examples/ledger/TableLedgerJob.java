package dev.baton.examples.ledger;

import static org.apache.flink.table.api.Expressions.$;
import static org.apache.flink.table.api.Expressions.UNBOUNDED_RANGE;
import static org.apache.flink.table.api.Expressions.concatWs;
import static org.apache.flink.table.api.Expressions.unixTimestamp;

import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Over;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;

/**
 * The ledger in Flink's Table API. Its files appear as checkpoints commit them.
 *
 * <p>Arguments: {@code --output DIRECTORY --label TEXT}.
 */
public final class TableLedgerJob {

  private TableLedgerJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    String label = arguments.get("label");
    TableDescriptor numbers =
        TableDescriptor.forConnector("datagen")
            .schema(
                Schema.newBuilder()
                    .column("n", DataTypes.BIGINT())
                    .columnByExpression("at", "PROCTIME()")
                    .build())
            .option("rows-per-second", "50")
            .option("fields.n.kind", "sequence")
            .option("fields.n.start", "1")
            .option("fields.n.end", "100000")
            .build();
    TableDescriptor ledger =
        TableDescriptor.forConnector("filesystem")
            .format("raw")
            .option("path", "file://" + arguments.get("output"))
            .option("sink.rolling-policy.file-size", "1kb")
            .build();

    TableEnvironment.create(EnvironmentSettings.inStreamingMode())
        .from(numbers)
        .addColumns($("n").mod(Booking.ACCOUNTS).as("account"))
        .window(
            Over.partitionBy($("account")).orderBy($("at")).preceding(UNBOUNDED_RANGE).as("so_far"))
        .select($("n"), $("n").sum().over($("so_far")).as("total"))
        .select(
            concatWs(
                " ",
                unixTimestamp().times(1000).cast(DataTypes.STRING()),
                label,
                label,
                $("n").cast(DataTypes.STRING()),
                $("total").cast(DataTypes.STRING())))
        .executeInsert(ledger)
        .await();
  }
}
