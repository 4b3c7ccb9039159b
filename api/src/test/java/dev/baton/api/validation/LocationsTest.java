package dev.baton.api.validation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.api.Specs;
import dev.baton.api.config.Defaults;
import dev.baton.api.spec.FlinkDeploymentSpec;
import dev.baton.api.spec.FlinkSessionJobSpec;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every field and option that takes a path or a URI. */
class LocationsTest {

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/opt/my jobs/job.jar",
        "local:///opt/my%20jobs/job.jar",
        "file:/opt/job.jar",
        "https://user:p%40ss@jar_server.example.com:8443/a b/job.jar?signature=a/b",
        "http://[::1]:80/download/",
        "s3://bucket/job.jar",
        "abfss://jars@account.dfs.core.windows.net/job.jar",
        "hdfs:///jars/job.jar",
        "obs://bucket/job.jar"
      })
  void aJarIsAdmitted(String jar) {
    assertThat(validate("job: {jarURI: '" + jar + "'}"))
        .isEqualTo(new Findings(List.of(), List.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          job: {jarURI: 'locl:/ /x y.jar'}                  | jarURI | a space between two slashes
          job: {jarURI: 'locl:///opt/job.jar'}              | jarURI | did you mean local?
          job: {jarURI: 'htps://example.com/job.jar'}       | jarURI | did you mean https?
          job: {jarURI: 'https:/example.com/job.jar'}       | jarURI | not a web address
          job: {jarURI: 'https://example.com:port/job.jar'} | jarURI | not a web address
          job: {jarURI: 'https://example.com:99999/a.jar'}  | jarURI | not a web address
          job: {jarURI: 'https://example.com/${V}/job.jar'} | jarURI | not a web address
          job: {jarURI: 's3:///job.jar'}                    | jarURI | names no bucket
          job: {jarURI: 's3://my bucket/job.jar'}           | jarURI | has a space
          job: {jarURI: 's3://bucket/jars/'}                | jarURI | names a directory
          job: {jarURI: 'local:///opt/job.jar '}            | jarURI | a space at one end
          job: {jarURI: 'C:/jars/job.jar'}                  | jarURI | neither a full path nor a URI
          job: {initialSavepointPath: 'file://state/sp-1'}  | initialSavepointPath | three slashes
          job: {initialSavepointPath: 'local:///state/sp'}  | initialSavepointPath | none of Flink's file systems
          job: {initialSavepointPath: 's3:'}                | initialSavepointPath | neither a full path nor a URI
          job: {jarURI: null, python: {file: //job.py}}     | python.file | two slashes
          job: {jarURI: null, python: {module: a, files: ['s3:/a.zip']}} | python.files | names no bucket
          flinkConfiguration: {state.checkpoints.dir: 's3:/bucket/state'}    | state.checkpoints.dir | names no bucket
          flinkConfiguration: {state.savepoints.dir: 'https://bucket/state'} | state.savepoints.dir | none of Flink's file systems
          flinkConfiguration: {high-availability.type: kubernetes, high-availability.storageDir: 'flie:///ha'} | storageDir | did you mean file?
          flinkConfiguration: {jobmanager.archive.fs.dir: 'gs:/archive'}     | archive | names no bucket
          flinkConfiguration: {pipeline.classpaths: ['file://opt/a.jar']}    | classpaths | three slashes
          flinkConfiguration: {user.artifacts.artifact-list: '/a.jar;b.jar'} | artifact-list | neither a full path nor a URI
          """)
  void aMalformedOneIsRefusedUnlessItIsStored(String patch, String field, String advice) {
    assertThat(validate(patch).errors()).singleElement().asString().contains(field, advice);

    Findings stored = Validator.validateStored("orders", Specs.spec(patch), Defaults.NONE);
    assertThat(stored.errors()).isEmpty();
    assertThat(stored.warnings().toString()).contains(advice);
  }

  @Test
  void theSameHoldsForASessionJob() {
    FlinkSessionJobSpec job = sessionJob(1);

    assertThat(Validator.validateSessionJob("job", job, null, Defaults.NONE).errors()).hasSize(1);
    assertThat(Validator.validateStoredSessionJob("job", job, null, Defaults.NONE).errors())
        .isEmpty();
    assertThat(
            Validator.validateSessionJobChange("job", job, sessionJob(2), null, Defaults.NONE)
                .errors())
        .isEmpty();
  }

  private static FlinkSessionJobSpec sessionJob(int parallelism) {
    return Specs.JSON.convertValue(
        Specs.yaml(
            "{deploymentName: a, job: {jarURI: 's3:/job.jar', parallelism: " + parallelism + "}}"),
        FlinkSessionJobSpec.class);
  }

  private static Findings validate(String patch) {
    FlinkDeploymentSpec spec = Specs.spec(patch);
    return Validator.validate("orders", spec, Defaults.NONE);
  }
}
