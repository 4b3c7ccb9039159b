package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One certificate of an Ingress. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record IngressTls(
    @JsonPropertyDescription("The hosts that the certificate is for.") @Nullable List<String> hosts,
    @JsonPropertyDescription("The Secret that holds the certificate.")
        @Nullable String secretName) {}
