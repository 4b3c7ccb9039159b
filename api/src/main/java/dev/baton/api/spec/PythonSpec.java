package dev.baton.api.spec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A PyFlink program. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PythonSpec(
    @JsonPropertyDescription(
            "The script inside the pods, such as /opt/flink/usrlib/job.py. Give this or "
                + "module.")
        @Nullable String file,
    @JsonPropertyDescription(
            "The module to run, which files or the interpreter must provide. Give this or "
                + "file.")
        @Nullable String module,
    @JsonPropertyDescription("More files, archives or directories for Python's path.")
        @Nullable List<String> files,
    @JsonPropertyDescription(
            "The Python interpreter in the image, for the program and for its functions.")
        @Nullable String interpreter) {}
