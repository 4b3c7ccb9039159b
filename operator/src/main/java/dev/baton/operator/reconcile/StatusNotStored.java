package dev.baton.operator.reconcile;

import dev.baton.api.FlinkResource;

/** The API server would not keep all of a status, because its CRD is older than this operator. */
final class StatusNotStored extends RuntimeException {
  private static final long serialVersionUID = 1;

  StatusNotStored(FlinkResource resource, String detail) {
    super(
        "The installed CRD cannot store Baton's status ("
            + detail
            + "), so Baton takes no action on this resource. Update the CRD "
            + resource.getFullResourceName()
            + " to the one in this release's chart, which helm upgrade does.");
  }
}
