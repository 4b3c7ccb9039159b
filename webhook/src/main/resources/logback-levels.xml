<included>
  <!-- Only Baton's own level can be raised: the client would log the certificates' Secret. -->
  <logger name="dev.baton" level="${BATON_LOG_LEVEL:-INFO}"/>
</included>
