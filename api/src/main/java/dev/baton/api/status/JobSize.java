package dev.baton.api.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A parallelism for each of a job's vertices. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record JobSize(
    @JsonPropertyDescription("The vertices. One that is not listed follows the spec.")
        List<ChosenParallelism> vertices,
    @JsonPropertyDescription("The slots that the job takes with them.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        int slots) {
  public JobSize {
    vertices = vertices == null ? List.of() : List.copyOf(vertices);
  }

  /** By the id of the vertex. */
  public Map<String, Integer> parallelisms() {
    Map<String, Integer> byVertex = new TreeMap<>();
    vertices.forEach(each -> byVertex.put(each.vertex(), each.parallelism()));
    return byVertex;
  }
}
