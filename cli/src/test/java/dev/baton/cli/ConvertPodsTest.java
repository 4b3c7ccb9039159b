package dev.baton.cli;

import static dev.baton.cli.Invocation.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the Spotify and Lyft operators add to a pod, and what relies on it. */
class ConvertPodsTest {
  private static final String SPOTIFY =
      """
      apiVersion: flinkoperator.k8s.io/v1beta1
      kind: FlinkCluster
      metadata: {name: clicks, namespace: shop}
      spec:
        image: {name: "flink:1.20"}
      """;

  @TempDir Path directory;

  @Test
  void selectorsOfThisJobAloneAreMendedAndOthersAreNamed() throws IOException {
    Invocation result =
        convert(
            SPOTIFY
                + """
                ---
                {apiVersion: v1, kind: Service, metadata: {name: own}, spec: {selector: {app: flink, cluster: clicks}}}
                ---
                {apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: all}, spec: {selector: {matchLabels: {app: flink}}}}
                ---
                {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: in}, spec: {ingress: [{from: [{podSelector: {matchExpressions: [{key: app, operator: In, values: [flink]}]}}]}]}}
                ---
                {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: ui}, spec: {selector: {matchLabels: {cluster: clicks}}}}
                ---
                {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: ui}, spec: {defaultBackend: {service: {name: clicks-jobmanager}}}}
                ---
                {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: size}, spec: {scaleTargetRef: {apiVersion: flinkoperator.k8s.io/v1beta1, kind: FlinkCluster, name: clicks}}}
                ---
                {apiVersion: v1, kind: Service, metadata: {name: kept}, spec: {selector: {cluster: clicks, component: taskmanager}}}
                ---
                {apiVersion: v1, kind: Service, metadata: {name: far, namespace: other}, spec: {selector: {app: flink, cluster: clicks}}}
                """);
    List<JsonNode> objects = result.documents();

    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(objects.get(0).at("/spec/podTemplate/metadata/labels"))
        .isEqualTo(yaml("cluster: clicks"));
    assertThat(objects.get(1).at("/spec/selector"))
        .isEqualTo(yaml("{app: clicks, cluster: clicks}"));
    assertThat(objects.get(2).at("/spec/selector/matchLabels")).isEqualTo(yaml("app: flink"));
    assertThat(objects.get(6).at("/spec/scaleTargetRef"))
        .isEqualTo(
            yaml("{apiVersion: flink.baton.dev/v1beta1, kind: FlinkDeployment, name: clicks}"));
    assertThat(result.err())
        .contains(
            "app=flink becomes app=clicks",
            "the image's own entry point",
            "service/own\n  spec.selector now selects app=clicks",
            "podmonitor/all\n  spec.selector selects pods of clicks, and will not",
            "networkpolicy/in\n  spec.ingress[0].from[0].podSelector selects pods of clicks",
            "servicemonitor/ui\n  spec.selector matches the old operator's Services",
            "ingress/ui\n  spec.defaultBackend.service.name names the Service clicks-jobmanager")
        .doesNotContain("service/kept", "service/far");
  }

  @Test
  void spotifysAffinityProbesPortsAndInitContainersKeepTheirMeaning() throws IOException {
    JsonNode spec =
        convert(
                SPOTIFY
                    + """
                      envVars: [{name: A, value: shared}]
                      gcpConfig: {serviceAccount: {secretName: gcp, keyFile: key.json, mountPath: /gcp}}
                      flinkProperties: {taskmanager.data.port: "7000"}
                      jobManager: {readinessProbe: {httpGet: {port: ui}}}
                      taskManager:
                        ports: {data: 6121}
                        affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: flink, cluster: clicks}}}]}}
                      job:
                        jarFile: /cache/job.jar
                        volumes: [{name: cache, emptyDir: {}}]
                        volumeMounts: [{name: cache, mountPath: /cache}]
                        initContainers: [{name: fetch, image: fetch, env: [{name: A, value: own}]}]
                    """)
            .documents()
            .get(0)
            .path("spec");
    JsonNode fetch = spec.at("/submitter/podTemplate/spec/initContainers/0");

    assertThat(fetch.path("env").findValuesAsText("value")).containsExactly("own", "/gcp/key.json");
    assertThat(fetch.findValuesAsText("mountPath")).containsExactly("/cache", "/gcp");
    assertThat(spec.findValue("matchLabels")).isEqualTo(yaml("{app: clicks, cluster: clicks}"));
    assertThat(spec.findValue("httpGet")).isEqualTo(yaml("port: rest"));
    assertThat(spec.at("/flinkConfiguration/taskmanager.data.port").asText()).isEqualTo("7000");
  }

  @Test
  void lyftsLabelsAreKeptAndASharedSelectorIsNotChanged() throws IOException {
    Invocation result =
        convert(
            """
            apiVersion: flink.k8s.io/v1beta1
            kind: FlinkApplication
            metadata: {name: rides, labels: {app: taxi}}
            spec: {image: "flink:1.20", jarName: rides.jar, parallelism: 1, savepointDisabled: true, deleteMode: None}
            ---
            {apiVersion: v1, kind: Service, metadata: {name: taxi}, spec: {selector: {app: taxi}}}
            """);
    JsonNode spec = result.documents().get(0).path("spec");

    assertThat(result.exitCode()).as(result.err()).isZero();
    assertThat(spec.at("/podTemplate/metadata/labels/flink-app").asText()).isEqualTo("rides");
    assertThat(spec.findValuesAsText("flink-deployment-type"))
        .containsExactly("jobmanager", "taskmanager", "submitter");
    assertThat(result.documents().get(1).at("/spec/selector/app").asText()).isEqualTo("taxi");
    assertThat(result.err())
        .contains(
            "service/taxi\n  spec.selector selects pods of rides, and will not",
            "the image's own entry point",
            "the image's own configuration file",
            "spec.deleteMode is not carried");
  }

  private Invocation convert(String manifest) throws IOException {
    return Invocation.onText(directory, "convert", manifest);
  }
}
