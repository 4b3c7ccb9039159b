package dev.baton.api.spec;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** What the blocks of the JobManager, the TaskManagers and the submitter have in common. */
public sealed interface ProcessSpec permits JobManagerSpec, TaskManagerSpec, SubmitterSpec {
  @Nullable ResourceSpec resource();

  @Nullable JsonNode resources();

  @Nullable JsonNode podTemplate();
}
