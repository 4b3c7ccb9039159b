package dev.baton.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.baton.api.spec.DepthLimitedJson;
import dev.baton.cli.terminal.CommandFailure;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a client from the kubeconfig, and handles the parts of it that the fabric8 client skips or
 * reads differently from kubectl.
 */
public final class Kubeconfig {
  private static final String CLUSTER_EXTENSION = "client.authentication.k8s.io/exec";

  private final Config merged = Config.empty();
  private final AuthInfo user;
  private final Cluster cluster;

  private Kubeconfig(@Nullable String context) {
    List<io.fabric8.kubernetes.api.model.Config> files =
        Config.getKubeconfigFilenames().stream()
            .map(File::new)
            .filter(file -> file.isFile() && file.length() > 0)
            .map(Kubeconfig::parse)
            .toList();
    // Setting a token provider keeps the fabric8 client from running a credential plugin itself.
    merged.setOauthTokenProvider(() -> "");
    KubeConfigUtils.merge(
        merged, context, files.toArray(io.fabric8.kubernetes.api.model.Config[]::new));
    NamedContext current = merged.getCurrentContext();
    // The fabric8 client would fall back to the current context, which may be another cluster.
    if (context != null && (current == null || !context.equals(current.getName()))) {
      throw new CommandFailure(
          "the kubeconfig has no context " + context + "; see kubectl config get-contexts");
    }
    user =
        files.stream()
            .flatMap(file -> Stream.ofNullable(file.getUsers()).flatMap(List::stream))
            .filter(
                each -> current != null && each.getName().equals(current.getContext().getUser()))
            .map(NamedAuthInfo::getUser)
            .filter(Objects::nonNull)
            .findFirst()
            .orElseGet(AuthInfo::new);
    cluster =
        files.stream()
            .flatMap(file -> Stream.ofNullable(file.getClusters()).flatMap(List::stream))
            .filter(
                each -> current != null && each.getName().equals(current.getContext().getCluster()))
            .map(NamedCluster::getCluster)
            .filter(Objects::nonNull)
            .findFirst()
            .orElseGet(Cluster::new);
  }

  /** Each argument is null unless the user has given it. */
  public static KubernetesClient connect(
      @Nullable Path file, @Nullable String context, @Nullable String namespace) {
    if (file != null) {
      if (!Files.isReadable(file)) {
        throw new CommandFailure("cannot read the kubeconfig " + file);
      }
      System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, file.toString());
    }
    return new Kubeconfig(context).client(context, namespace);
  }

  private KubernetesClient client(@Nullable String context, @Nullable String namespace) {
    KubernetesClientBuilder builder =
        new KubernetesClientBuilder().withKubernetesSerialization(DepthLimitedJson.serialization());
    Supplier<Credential> source = credentials().orElse(null);
    Config config = source == null ? Config.autoConfigure(context) : merged;
    if (source != null) {
      Config.configFromSysPropsOrEnvVars(config);
      Credential first = source.get();
      Optional.ofNullable(first.certificate()).ifPresent(this::present);
      builder.withHttpClientBuilderConsumer(
          http ->
              http.addOrReplaceInterceptor(
                  TokenRefreshInterceptor.NAME, new BearerToken(first, source)));
    }
    if (given(user.getAs())) {
      config.setImpersonateUsername(user.getAs());
      config.setImpersonateGroups(
          Stream.ofNullable(user.getAsGroups()).flatMap(List::stream).toArray(String[]::new));
      config.setImpersonateExtras(Objects.requireNonNullElse(user.getAsUserExtra(), Map.of()));
    }
    if (given(cluster.getProxyUrl())) {
      // The fabric8 client would use an http:// proxy only for an http:// server.
      config.setHttpProxy(cluster.getProxyUrl());
      config.setHttpsProxy(cluster.getProxyUrl());
    }
    config.setNamespace(
        Objects.requireNonNullElse(
            namespace, Objects.requireNonNullElse(config.getNamespace(), "default")));
    config.setRequestRetryBackoffLimit(1);
    return builder.withConfig(config).build();
  }

  /** Empty if the fabric8 client authenticates this user just as kubectl does. */
  private Optional<Supplier<Credential>> credentials() {
    if (!given(user.getTokenFile()) && user.getExec() == null) {
      return Optional.empty();
    }
    Path file =
        KubeConfigUtils.getFileWithNamedAuthInfo(merged.getCurrentContext())
            .toPath()
            .toAbsolutePath();
    if (given(user.getTokenFile())) {
      Path token = file.resolveSibling(user.getTokenFile());
      return Optional.of(() -> new Credential(read(token).strip(), null, Instant.MAX));
    }
    // kubectl runs no plugin for a user who has a token or a certificate already.
    if (Stream.of(user.getToken(), user.getClientCertificate(), user.getClientCertificateData())
        .anyMatch(Kubeconfig::given)) {
      String token = given(user.getToken()) ? user.getToken() : null;
      return Optional.of(() -> new Credential(token, null, Instant.MAX));
    }
    return Optional.of(new CredentialPlugin(user.getExec(), file, clusterForPlugin())::run);
  }

  private ObjectNode clusterForPlugin() {
    ObjectNode info = DepthLimitedJson.mapper().valueToTree(cluster);
    info.path("extensions")
        .valueStream()
        .filter(extension -> extension.path("name").asText().equals(CLUSTER_EXTENSION))
        .forEach(extension -> info.set("config", extension.path("extension")));
    if (given(merged.getCaCertFile())) {
      info.put("certificate-authority-data", base64(read(Path.of(merged.getCaCertFile()))));
    }
    return info.remove(List.of("extensions", "certificate-authority"));
  }

  private void present(Credential.Certificate certificate) {
    merged.setClientCertData(base64(certificate.chain()));
    merged.setClientKeyData(base64(certificate.key()));
    merged.setClientKeyAlgo(Config.getKeyAlgorithm(null, merged.getClientKeyData()));
  }

  private static io.fabric8.kubernetes.api.model.Config parse(File file) {
    try {
      return KubeConfigUtils.parseConfig(file);
    } catch (RuntimeException e) {
      // The exception quotes the line, which may hold a token.
      throw new CommandFailure(file + " is not a kubeconfig; check it with kubectl config view");
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new CommandFailure("cannot read " + file + ", which the kubeconfig names");
    }
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private static boolean given(@Nullable String value) {
    return value != null && !value.isEmpty();
  }
}
