<included>
  <!-- Only Baton's own level can be raised: the libraries would log whole objects, Secrets too. -->
  <logger name="dev.baton" level="${BATON_LOG_LEVEL:-INFO}"/>
  <logger name="io.javaoperatorsdk.operator.LeaderElectionManager" level="INFO"/>
  <!-- It warns that Baton's own API is in beta. -->
  <logger name="io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils" level="ERROR"/>
</included>
