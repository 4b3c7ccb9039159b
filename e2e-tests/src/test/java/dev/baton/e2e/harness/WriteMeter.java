package dev.baton.e2e.harness;

/**
 * Counts Baton's writes as the API server sees them, so also those that change nothing or are
 * refused. The server counts requests per FlowSchema, and these two match only Baton's writes.
 */
public final class WriteMeter implements AutoCloseable {
  private static final String LEASE = "e2e-baton-lease-writes";
  private static final String OTHER = "e2e-baton-other-writes";
  private static final String FLOW_SCHEMA =
      """
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: FlowSchema
      metadata: {name: %s}
      spec:
        matchingPrecedence: %d
        priorityLevelConfiguration: {name: workload-low}
        rules:
          - subjects:
              - {kind: ServiceAccount, serviceAccount: {namespace: %s, name: "*"}}
            resourceRules:
              - verbs: [create, update, patch, delete, deletecollection]
                apiGroups: ["*"]
                resources: ["%s"]
                namespaces: ["*"]
                clusterScope: true
      """;

  public WriteMeter() {
    create(OTHER, 501, "*");
    create(LEASE, 500, "leases");
    awaitLeaseRenewals(1);
  }

  /** Every write but those to the lease. Only differences between two readings mean anything. */
  public long writes() {
    return count(OTHER);
  }

  public long leaseRenewals() {
    return count(LEASE);
  }

  /** The lease is the operator's pulse: this waits for a while in which it was surely alive. */
  public void awaitLeaseRenewals(int renewals) {
    long before = leaseRenewals();
    Await.until("the lease is renewed", () -> leaseRenewals() >= before + renewals);
  }

  private static void create(String name, int precedence, String resource) {
    String yaml = FLOW_SCHEMA.formatted(name, precedence, Operator.NAMESPACE, resource);
    Cluster.runWithInput(yaml, "kubectl", "apply", "-f-").require();
  }

  private static long count(String schema) {
    String metric = "apiserver_flowcontrol_dispatched_requests_total{flow_schema=\"" + schema + '"';
    return (long)
        Cluster.kubectl("get", "--raw", "/metrics")
            .lines()
            .filter(line -> line.startsWith(metric))
            .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
            .sum();
  }

  @Override
  public void close() {
    Cluster.kubectl("delete", "flowschema", LEASE, OTHER);
  }
}
