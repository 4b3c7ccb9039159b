package dev.baton.api.spec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.InputStream;

/**
 * Reads any resource that Kubernetes can store.
 *
 * <p>No schema can bound a free-form field, and Kubernetes stores deeper nesting and longer keys
 * than Jackson reads. One such resource would end the watch on all of them. This empties whatever
 * lies far beyond the depth that validation allows, so the resource is read, and then refused.
 */
public final class DepthLimitedJson {
  private static final int MAX_DEPTH = 100;

  private DepthLimitedJson() {}

  /** For {@code KubernetesClientBuilder.withKubernetesSerialization}. */
  public static KubernetesSerialization serialization() {
    return new KubernetesSerialization(mapper(), true);
  }

  public static ObjectMapper mapper() {
    return new ObjectMapper(new Factory());
  }

  /** The Kubernetes client reads all JSON from streams. */
  private static final class Factory extends JsonFactory {
    private static final long serialVersionUID = 1;

    Factory() {
      super(
          new JsonFactoryBuilder()
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxNestingDepth(Integer.MAX_VALUE)
                      .maxNameLength(Integer.MAX_VALUE)
                      .build()));
    }

    @Override
    protected JsonParser _createParser(InputStream in, IOContext context) throws IOException {
      return new Parser(super._createParser(in, context));
    }
  }

  private static final class Parser extends JsonParserDelegate {
    Parser(JsonParser parser) {
      super(parser);
    }

    @Override
    public JsonToken nextToken() throws IOException {
      return delegate.getParsingContext().getNestingDepth() > MAX_DEPTH
          ? delegate.skipChildren().currentToken()
          : delegate.nextToken();
    }
  }
}
