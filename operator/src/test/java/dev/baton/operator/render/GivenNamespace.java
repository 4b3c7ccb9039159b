package dev.baton.operator.render;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A namespace, and the access mode of each claim in it. */
record GivenNamespace(ObjectMeta metadata, Map<String, String> claims) implements NamespaceView {
  @Override
  public List<String> accessModes(String claim) {
    return claims.containsKey(claim) ? List.of(claims.get(claim)) : List.of();
  }

  @Override
  public Optional<String> rootCaUid() {
    return Optional.empty();
  }
}
