package dev.baton.operator.render;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;

/** What pods depend on in the namespace that they are made in. */
public interface NamespaceView {
  /** A namespace of which nothing can be read. */
  NamespaceView UNKNOWN =
      new NamespaceView() {
        @Override
        public ObjectMeta metadata() {
          return new ObjectMeta();
        }

        @Override
        public List<String> accessModes(String claim) {
          return List.of();
        }
      };

  /** The namespace's own labels and annotations; none if they cannot be read. */
  ObjectMeta metadata();

  /** A claim's access modes; none if it does not exist or cannot be read. */
  List<String> accessModes(String claim);
}
