package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An Ingress to Flink's web UI and REST API. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record IngressSpec(
    @JsonPropertyDescription(
            "Required. host, host/path or /path, where {{name}} and {{namespace}} stand for"
                + " those of the resource.")
        @Nullable String template,
    @JsonPropertyDescription("The ingress class.") @Nullable String className,
    @JsonPropertyDescription("The annotations of the Ingress.")
        @Nullable Map<String, String> annotations,
    @JsonPropertyDescription("The labels of the Ingress.") @Nullable Map<String, String> labels,
    @JsonPropertyDescription("The TLS settings of the Ingress, copied as they are.")
        @Nullable List<IngressTls> tls) {}
