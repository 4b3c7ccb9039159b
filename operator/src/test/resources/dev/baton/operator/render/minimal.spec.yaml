image: flink:2.2
flinkVersion: v2_2
jobManager:
  resource: {memory: 1g}
taskManager:
  resource: {memory: 2g}
job:
  jarURI: local:///opt/flink/usrlib/job.jar
