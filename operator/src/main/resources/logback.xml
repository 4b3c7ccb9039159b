<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSS'Z',UTC} %-5level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <include resource="logback-levels.xml"/>
  <!-- Only it tells of a finalizer that could not be added. Other failures it repeats, so it gets no stack trace. -->
  <appender name="brief" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSS'Z',UTC} %-5level %logger{0} %msg: %replace(%ex{0}){'\s+', ' '}%nopex%n</pattern>
    </encoder>
  </appender>
  <logger name="io.javaoperatorsdk.operator.processing.event.EventProcessor" level="WARN" additivity="false">
    <appender-ref ref="brief"/>
  </logger>
  <root level="WARN">
    <appender-ref ref="out"/>
  </root>
</configuration>
