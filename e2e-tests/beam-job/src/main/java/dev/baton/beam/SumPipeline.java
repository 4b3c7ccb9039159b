package dev.baton.beam;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.beam.runners.flink.FlinkRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.values.KV;
import org.joda.time.Duration;

/**
 * Counts 1, 2, 3, ..., and appends "label number sum" to a file, where the sum so far is Beam's
 * state. Its arguments are the file and the version's label.
 */
public final class SumPipeline {
  private SumPipeline() {}

  public static void main(String[] args) {
    PipelineOptions options = PipelineOptionsFactory.create();
    options.setRunner(FlinkRunner.class);
    Pipeline pipeline = Pipeline.create(options);
    pipeline
        .apply("numbers", GenerateSequence.from(1).withRate(20, Duration.standardSeconds(1)))
        .apply("one key", WithKeys.of("all"))
        .apply("sum", ParDo.of(new Sum(args[0], args[1])));
    pipeline.run().waitUntilFinish();
  }

  /** Beam finds its members by their annotations. */
  public static final class Sum extends DoFn<KV<String, Long>, Void> {
    private static final long serialVersionUID = 1;

    @StateId("sum")
    @SuppressWarnings("unused")
    private final StateSpec<ValueState<Long>> sumSpec = StateSpecs.value(VarLongCoder.of());

    private final String file;
    private final String label;

    Sum(String file, String label) {
      this.file = file;
      this.label = label;
    }

    @ProcessElement
    public void add(@Element KV<String, Long> number, @StateId("sum") ValueState<Long> state)
        throws IOException {
      Long before = state.read();
      long sum = (before == null ? 0 : before) + number.getValue();
      state.write(sum);
      Files.writeString(
          Path.of(file),
          label + " " + number.getValue() + " " + sum + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    }
  }
}
