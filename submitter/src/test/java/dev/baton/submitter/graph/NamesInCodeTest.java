package dev.baton.submitter.graph;

import static dev.baton.submitter.graph.NamesInCode.hash;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.submitter.report.Secrets;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

class NamesInCodeTest {
  private final List<String> filesRead = new ArrayList<>();

  /** Gives every class file the version of a Java that does not exist yet. */
  private final ClassLoader loader =
      new ClassLoader(getClass().getClassLoader()) {
        @Override
        public InputStream getResourceAsStream(String name) {
          filesRead.add(name);
          try (InputStream in = super.getResourceAsStream(name)) {
            byte[] file = in.readAllBytes();
            file[7] = 120;
            return new ByteArrayInputStream(file);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };

  private NamesInCode namesOfTwoOperators(String field, Secrets secrets) {
    StreamExecutionEnvironment environment = new StreamExecutionEnvironment();
    environment.fromSequence(1, 2).map(new Counter(field)).map(new Counter(field));
    return new NamesInCode(OperatorNodes.of(environment.getStreamGraph()), loader, secrets);
  }

  @Test
  void findsNamesInFieldsConstantsAndHelpersAndReadsEachClassOnce() {
    NamesInCode names = namesOfTwoOperators("in-a-field", new Secrets());
    assertThat(filesRead).isEmpty();

    assertThat(names.hashes().values())
        .hasSize(2)
        .allSatisfy(
            hashes ->
                assertThat(hashes)
                    .contains(hash("in-a-field"), hash("in-the-code"), hash("in-a-helper")));
    assertThat(filesRead).isNotEmpty().doesNotHaveDuplicates();
  }

  @Test
  void aSecretLeavesNoHash() {
    String password = String.join("-", "correct", "horse");
    Secrets secrets = new Secrets();
    secrets.addSensitiveOptions(Configuration.fromMap(Map.of("db.password", password)));

    Map<String, Set<String>> names = namesOfTwoOperators(password, secrets).hashes();

    assertThat(names.values())
        .hasSize(2)
        .allSatisfy(hashes -> assertThat(hashes).doesNotContain(hash(password)));
  }

  private static final class Descriptors {
    static ValueStateDescriptor<Long> last() {
      return new ValueStateDescriptor<>("in-a-helper", Types.LONG);
    }
  }

  private static final class Counter extends RichMapFunction<Long, Long> {
    private static final long serialVersionUID = 7_000_000_000L;

    private final String name;

    Counter(String name) {
      this.name = name;
    }

    @Override
    public Long map(Long number) {
      getRuntimeContext().getState(new ValueStateDescriptor<>(name, Types.LONG));
      getRuntimeContext().getState(new ValueStateDescriptor<>("in-the-code", Types.LONG));
      getRuntimeContext().getState(Descriptors.last());
      return number;
    }
  }
}
