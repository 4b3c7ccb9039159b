# expect: spec.flinkConfiguration: is nested more than 32 levels
apiVersion: flink.baton.dev/v1beta1
kind: FlinkDeployment
metadata:
  name: nested-too-deeply
spec:
  image: flink:2.2
  flinkVersion: v2_2
  flinkConfiguration:
    a:
      a:
        a:
          a:
            a:
              a:
                a:
                  a:
                    a:
                      a:
                        a:
                          a:
                            a:
                              a:
                                a:
                                  a:
                                    a:
                                      a:
                                        a:
                                          a:
                                            a:
                                              a:
                                                a:
                                                  a:
                                                    a:
                                                      a:
                                                        a:
                                                          a:
                                                            a:
                                                              a:
                                                                a:
                                                                  a:
                                                                    a: x
  jobManager:
    resource:
      memory: 1g
  taskManager:
    resource:
      memory: 2g
  job:
    jarURI: local:///opt/flink/usrlib/job.jar
    upgradeMode: stateless
