package dev.baton.operator.render;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Optional;

/** What rendering needs to know about the resource's namespace. */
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

        @Override
        public Optional<String> rootCaUid() {
          return Optional.empty();
        }
      };

  /** The namespace's own labels and annotations; none if they cannot be read. */
  ObjectMeta metadata();

  /** A claim's access modes; none if it does not exist or cannot be read. */
  List<String> accessModes(String claim);

  /** The UID of the ConfigMap kube-root-ca.crt, which Kubernetes creates in every namespace. */
  Optional<String> rootCaUid();
}
