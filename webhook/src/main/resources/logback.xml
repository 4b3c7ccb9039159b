<configuration>
  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSS'Z',UTC} %-5level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <include resource="logback-levels.xml"/>
  <root level="WARN">
    <appender-ref ref="out"/>
  </root>
</configuration>
