package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** The part of the Apache operator's record of the same name that scripts read. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record ReconciliationStatus(
    @JsonPropertyDescription("DEPLOYED, UPGRADING, ROLLING_BACK or ROLLED_BACK.") String state) {}
