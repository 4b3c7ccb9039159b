apiVersion: v1
items:
- apiVersion: flink.baton.dev/v1beta1
  kind: FlinkDeployment
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"flink.baton.dev/v1beta1","kind":"FlinkDeployment","metadata":{"annotations":{},"name":"recreated","namespace":"e2e-operatorupgrade-117b"},"spec":{"flinkConfiguration":{"env.java.opts.all":"-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote","execution.checkpointing.dir":"file:///state/recreated/checkpoints","execution.checkpointing.interval":"1s","execution.checkpointing.savepoint-dir":"file:///state/recreated/savepoints","kubernetes.entry.path":"/usr/bin/env","kubernetes.jobmanager.cpu.limit-factor":"20","kubernetes.taskmanager.cpu.limit-factor":"20","taskmanager.numberOfTaskSlots":"2"},"flinkVersion":"v2_2","image":"test-job:2.2","job":{"args":["--label","v1","--output","/test/recreated/output","--switchboard","/test/recreated/switchboard"],"entryClass":"dev.baton.testjob.TestJob","jarURI":"local:///opt/flink/usrlib/test-job.jar","parallelism":1,"upgradeMode":"savepoint"},"jobManager":{"resource":{"cpu":0.1,"memory":"1024m"}},"podTemplate":{"spec":{"containers":[{"name":"flink-main-container","volumeMounts":[{"mountPath":"/state","name":"state"},{"mountPath":"/test","name":"test"}]}],"volumes":[{"hostPath":{"path":"/var/lib/flink-data/e2e-operatorupgrade-117b/state","type":"Directory"},"name":"state"},{"hostPath":{"path":"/var/lib/flink-data/e2e-operatorupgrade-117b/test","type":"Directory"},"name":"test"}]}},"serviceAccount":"default","taskManager":{"resource":{"cpu":0.1,"memory":"1024m"}}}}
    creationTimestamp: "2026-12-30T03:03:25Z"
    finalizers:
    - flink.baton.dev/finalizer
    generation: 1
    name: recreated
    namespace: e2e-operatorupgrade-117b
    resourceVersion: "9402"
    uid: a27b5509-1e08-4525-9655-2da6990cbf7e
  spec:
    flinkConfiguration:
      env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions
        -XX:-BytecodeVerificationRemote
      execution.checkpointing.dir: file:///state/recreated/checkpoints
      execution.checkpointing.interval: 1s
      execution.checkpointing.savepoint-dir: file:///state/recreated/savepoints
      kubernetes.entry.path: /usr/bin/env
      kubernetes.jobmanager.cpu.limit-factor: "20"
      kubernetes.taskmanager.cpu.limit-factor: "20"
      taskmanager.numberOfTaskSlots: "2"
    flinkVersion: v2_2
    image: test-job:2.2
    job:
      args:
      - --label
      - v1
      - --output
      - /test/recreated/output
      - --switchboard
      - /test/recreated/switchboard
      entryClass: dev.baton.testjob.TestJob
      jarURI: local:///opt/flink/usrlib/test-job.jar
      parallelism: 1
      upgradeMode: savepoint
    jobManager:
      resource:
        cpu: 0.1
        memory: 1024m
    podTemplate:
      spec:
        containers:
        - name: flink-main-container
          volumeMounts:
          - mountPath: /state
            name: state
          - mountPath: /test
            name: test
        volumes:
        - hostPath:
            path: /var/lib/flink-data/e2e-operatorupgrade-117b/state
            type: Directory
          name: state
        - hostPath:
            path: /var/lib/flink-data/e2e-operatorupgrade-117b/test
            type: Directory
          name: test
    serviceAccount: default
    taskManager:
      resource:
        cpu: 0.1
        memory: 1024m
  status:
    clusters:
    - number: 1
      revision: a82aef87f5
      state: Up
    conditions:
    - lastTransitionTime: "2026-12-30T03:04:01Z"
      message: Job 2aa774cc6a83355da900257ad8ec1e55 is running.
      observedGeneration: 1
      reason: Running
      status: "True"
      type: Ready
    current:
      attempt:
        cluster: 1
        jobId: 2aa774cc6a83355da900257ad8ec1e55
        number: 1
        purpose: Start
        version:
          revision: a82aef87f5
      launch:
        allowNonRestoredState: false
        checkpointTimeoutMillis: 600000
        checkpointing: Periodic
        jobManagerProcess: 04dc58b6-a68f-41d6-a0a3-79dbd2454cd5/0
        jobName: recreated
        keepsMain: false
        releasedAt: "2026-12-30T03:03:55.906Z"
        steps:
          beganAt: "2026-12-30T03:03:25.740Z"
          builtAt: "2026-12-30T03:03:41.993Z"
        submitterPod: 5ef4fb9a-0062-46cf-a0ff-e7c4e7d5ea0d
      progress:
        checkpointId: 1
        mainEnded: true
        provenAt: "2026-12-30T03:04:01.304Z"
        runningAt: "2026-12-30T03:04:00.331Z"
        seenAt: "2026-12-30T03:03:56.694Z"
      storage:
        archiveDirectory: file:///state/recreated/checkpoints/baton-archive
        checkpointDirectory: file:/state/recreated/checkpoints/2aa774cc6a83355da900257ad8ec1e55
        recorded: true
        stopDirectory: file:/state/recreated/savepoints/baton-2aa774cc6a83355da900257ad8ec1e55
    jobManagerDeploymentStatus: READY
    jobStatus:
      jobId: 2aa774cc6a83355da900257ad8ec1e55
      jobName: recreated
      startTime: "1798599835906"
      state: RUNNING
      updateTime: "1798599838364"
    lifecycleState: STABLE
    observedGeneration: 1
    phase: Running
    ready: true
    reason: Running
    reconciliationStatus:
      state: DEPLOYED
    retention:
      directories:
      - file:/state/recreated/checkpoints
      - file:/state/recreated/savepoints
      - file:///state/recreated/checkpoints/baton-archive
      littered: 0
      shared: []
      sweeps: 0
    sequence: 1
    snapshots:
      requests: {}
      serial: 0
      unlisted: []
    suspended: false
    taskManager:
      labelSelector: app.kubernetes.io/component=taskmanager,flink.baton.dev/cluster=1,flink.baton.dev/uid=a27b5509-1e08-4525-9655-2da6990cbf7e
      replicas: 1
- apiVersion: flink.baton.dev/v1beta1
  kind: FlinkDeployment
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"flink.baton.dev/v1beta1","kind":"FlinkDeployment","metadata":{"annotations":{},"name":"running","namespace":"e2e-operatorupgrade-117b"},"spec":{"flinkConfiguration":{"env.java.opts.all":"-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote","execution.checkpointing.dir":"file:///state/running/checkpoints","execution.checkpointing.savepoint-dir":"file:///state/running/savepoints","kubernetes.entry.path":"/usr/bin/env","kubernetes.jobmanager.cpu.limit-factor":"20","kubernetes.taskmanager.cpu.limit-factor":"20","taskmanager.numberOfTaskSlots":"2"},"flinkVersion":"v2_2","image":"test-job:2.2","job":{"args":["--label","v1","--output","/test/running/output","--switchboard","/test/running/switchboard"],"entryClass":"dev.baton.testjob.TestJob","jarURI":"local:///opt/flink/usrlib/test-job.jar","parallelism":1},"jobManager":{"resource":{"cpu":0.1,"memory":"1024m"}},"podTemplate":{"spec":{"containers":[{"name":"flink-main-container","volumeMounts":[{"mountPath":"/state","name":"state"},{"mountPath":"/test","name":"test"}]}],"volumes":[{"hostPath":{"path":"/var/lib/flink-data/e2e-operatorupgrade-117b/state","type":"Directory"},"name":"state"},{"hostPath":{"path":"/var/lib/flink-data/e2e-operatorupgrade-117b/test","type":"Directory"},"name":"test"}]}},"serviceAccount":"default","taskManager":{"resource":{"cpu":0.1,"memory":"1024m"}}}}
    creationTimestamp: "2026-12-30T03:02:33Z"
    finalizers:
    - flink.baton.dev/finalizer
    generation: 1
    name: running
    namespace: e2e-operatorupgrade-117b
    resourceVersion: "9425"
    uid: 1f749477-f784-4243-94a4-a794c2a90773
  spec:
    flinkConfiguration:
      env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions
        -XX:-BytecodeVerificationRemote
      execution.checkpointing.dir: file:///state/running/checkpoints
      execution.checkpointing.savepoint-dir: file:///state/running/savepoints
      kubernetes.entry.path: /usr/bin/env
      kubernetes.jobmanager.cpu.limit-factor: "20"
      kubernetes.taskmanager.cpu.limit-factor: "20"
      taskmanager.numberOfTaskSlots: "2"
    flinkVersion: v2_2
    image: test-job:2.2
    job:
      args:
      - --label
      - v1
      - --output
      - /test/running/output
      - --switchboard
      - /test/running/switchboard
      entryClass: dev.baton.testjob.TestJob
      jarURI: local:///opt/flink/usrlib/test-job.jar
      parallelism: 1
    jobManager:
      resource:
        cpu: 0.1
        memory: 1024m
    podTemplate:
      spec:
        containers:
        - name: flink-main-container
          volumeMounts:
          - mountPath: /state
            name: state
          - mountPath: /test
            name: test
        volumes:
        - hostPath:
            path: /var/lib/flink-data/e2e-operatorupgrade-117b/state
            type: Directory
          name: state
        - hostPath:
            path: /var/lib/flink-data/e2e-operatorupgrade-117b/test
            type: Directory
          name: test
    serviceAccount: default
    taskManager:
      resource:
        cpu: 0.1
        memory: 1024m
  status:
    clusters:
    - number: 1
      revision: "0708516480"
      state: Up
    conditions:
    - lastTransitionTime: "2026-12-30T03:03:13Z"
      message: Job eb9fb6dbd5553c028171c3ff9680107a is running.
      observedGeneration: 1
      reason: Running
      status: "True"
      type: Ready
    current:
      attempt:
        cluster: 1
        jobId: eb9fb6dbd5553c028171c3ff9680107a
        number: 1
        purpose: Start
        version:
          revision: "0708516480"
      launch:
        allowNonRestoredState: false
        checkpointTimeoutMillis: 600000
        checkpointing: OnRequest
        jobManagerProcess: 03379a11-c98b-4974-8ca0-f51e263be0e5/0
        jobName: running
        keepsMain: false
        releasedAt: "2026-12-30T03:03:00.711Z"
        steps:
          beganAt: "2026-12-30T03:02:33.456Z"
          builtAt: "2026-12-30T03:02:50.460Z"
        submitterPod: 9eae7b66-7ab7-4ec7-8ceb-48dd4aeb3c1b
      progress:
        mainEnded: true
        provenAt: "2026-12-30T03:03:13.292Z"
        runningAt: "2026-12-30T03:03:13.292Z"
        seenAt: "2026-12-30T03:03:03.381Z"
      storage:
        archiveDirectory: file:///state/running/checkpoints/baton-archive
        checkpointDirectory: file:/state/running/checkpoints/eb9fb6dbd5553c028171c3ff9680107a
        recorded: true
        stopDirectory: file:/state/running/savepoints/baton-eb9fb6dbd5553c028171c3ff9680107a
    jobManagerDeploymentStatus: READY
    jobStatus:
      jobId: eb9fb6dbd5553c028171c3ff9680107a
      jobName: running
      startTime: "1798599780711"
      state: RUNNING
      updateTime: "1798599787095"
    lifecycleState: STABLE
    observedGeneration: 1
    phase: Running
    ready: true
    reason: Running
    reconciliationStatus:
      state: DEPLOYED
    retention:
      directories:
      - file:/state/running/checkpoints
      - file:/state/running/savepoints
      - file:///state/running/checkpoints/baton-archive
      littered: 0
      shared: []
      sweeps: 0
    sequence: 1
    snapshots:
      requests: {}
      serial: 0
      unlisted: []
    suspended: false
    taskManager:
      labelSelector: app.kubernetes.io/component=taskmanager,flink.baton.dev/cluster=1,flink.baton.dev/uid=1f749477-f784-4243-94a4-a794c2a90773
      replicas: 1
- apiVersion: flink.baton.dev/v1beta1
  kind: FlinkDeployment
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"flink.baton.dev/v1beta1","kind":"FlinkDeployment","metadata":{"annotations":{},"name":"session","namespace":"e2e-operatorupgrade-117b"},"spec":{"flinkConfiguration":{"env.java.opts.all":"-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote","execution.checkpointing.dir":"file:///state/session/checkpoints","execution.checkpointing.interval":"1s","execution.checkpointing.savepoint-dir":"file:///state/session/savepoints","kubernetes.entry.path":"/usr/bin/env","kubernetes.jobmanager.cpu.limit-factor":"20","kubernetes.taskmanager.cpu.limit-factor":"20","taskmanager.numberOfTaskSlots":"2"},"flinkVersion":"v2_2","image":"test-job:2.2","jobManager":{"resource":{"cpu":0.1,"memory":"1024m"}},"podTemplate":{"spec":{"containers":[{"name":"flink-main-container","volumeMounts":[{"mountPath":"/state","name":"state"},{"mountPath":"/test","name":"test"}]}],"volumes":[{"hostPath":{"path":"/var/lib/flink-data/e2e-operatorupgrade-117b/state","type":"Directory"},"name":"state"},{"hostPath":{"path":"/var/lib/flink-data/e2e-operatorupgrade-117b/test","type":"Directory"},"name":"test"}]}},"serviceAccount":"default","taskManager":{"resource":{"cpu":0.1,"memory":"1024m"}}}}
    creationTimestamp: "2026-12-30T03:02:33Z"
    finalizers:
    - flink.baton.dev/finalizer
    generation: 1
    name: session
    namespace: e2e-operatorupgrade-117b
    resourceVersion: "9112"
    uid: fbce6d94-22f1-433d-8666-0d1021176a12
  spec:
    flinkConfiguration:
      env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions
        -XX:-BytecodeVerificationRemote
      execution.checkpointing.dir: file:///state/session/checkpoints
      execution.checkpointing.interval: 1s
      execution.checkpointing.savepoint-dir: file:///state/session/savepoints
      kubernetes.entry.path: /usr/bin/env
      kubernetes.jobmanager.cpu.limit-factor: "20"
      kubernetes.taskmanager.cpu.limit-factor: "20"
      taskmanager.numberOfTaskSlots: "2"
    flinkVersion: v2_2
    image: test-job:2.2
    jobManager:
      resource:
        cpu: 0.1
        memory: 1024m
    podTemplate:
      spec:
        containers:
        - name: flink-main-container
          volumeMounts:
          - mountPath: /state
            name: state
          - mountPath: /test
            name: test
        volumes:
        - hostPath:
            path: /var/lib/flink-data/e2e-operatorupgrade-117b/state
            type: Directory
          name: state
        - hostPath:
            path: /var/lib/flink-data/e2e-operatorupgrade-117b/test
            type: Directory
          name: test
    serviceAccount: default
    taskManager:
      resource:
        cpu: 0.1
        memory: 1024m
  status:
    clusters:
    - number: 1
      revision: 398fe58951
      state: Up
      taskManagers: 1
    conditions:
    - lastTransitionTime: "2026-12-30T03:03:00Z"
      message: Session cluster 1 is running.
      observedGeneration: 1
      reason: Running
      status: "True"
      type: Ready
    jobManagerDeploymentStatus: READY
    lifecycleState: STABLE
    observedGeneration: 1
    phase: Running
    ready: true
    reason: Running
    reconciliationStatus:
      state: DEPLOYED
    sequence: 1
    session:
      open:
      - jobManagerProcess: e05781b6-d16c-4a01-943a-01142d928543/0
        number: 1
        since: "2026-12-30T03:03:00.675Z"
        version:
          revision: 398fe58951
      served:
        revision: 398fe58951
      serving: 1
    suspended: false
    taskManager:
      labelSelector: app.kubernetes.io/component=taskmanager,flink.baton.dev/cluster=1,flink.baton.dev/uid=fbce6d94-22f1-433d-8666-0d1021176a12
      replicas: 1
- apiVersion: flink.baton.dev/v1beta1
  kind: FlinkDeployment
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"flink.baton.dev/v1beta1","kind":"FlinkDeployment","metadata":{"annotations":{},"name":"suspended","namespace":"e2e-operatorupgrade-117b"},"spec":{"flinkConfiguration":{"env.java.opts.all":"-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote","execution.checkpointing.dir":"file:///state/suspended/checkpoints","execution.checkpointing.interval":"1s","execution.checkpointing.savepoint-dir":"file:///state/suspended/savepoints","kubernetes.entry.path":"/usr/bin/env","kubernetes.jobmanager.cpu.limit-factor":"20","kubernetes.taskmanager.cpu.limit-factor":"20","taskmanager.numberOfTaskSlots":"2"},"flinkVersion":"v2_2","image":"test-job:2.2","job":{"args":["--label","v1","--output","/test/suspended/output","--switchboard","/test/suspended/switchboard"],"entryClass":"dev.baton.testjob.TestJob","jarURI":"local:///opt/flink/usrlib/test-job.jar","parallelism":1,"state":"suspended","upgradeMode":"savepoint"},"jobManager":{"resource":{"cpu":0.1,"memory":"1024m"}},"podTemplate":{"spec":{"containers":[{"name":"flink-main-container","volumeMounts":[{"mountPath":"/state","name":"state"},{"mountPath":"/test","name":"test"}]}],"volumes":[{"hostPath":{"path":"/var/lib/flink-data/e2e-operatorupgrade-117b/state","type":"Directory"},"name":"state"},{"hostPath":{"path":"/var/lib/flink-data/e2e-operatorupgrade-117b/test","type":"Directory"},"name":"test"}]}},"serviceAccount":"default","taskManager":{"resource":{"cpu":0.1,"memory":"1024m"}}}}
    creationTimestamp: "2026-12-30T03:02:32Z"
    finalizers:
    - flink.baton.dev/finalizer
    generation: 2
    name: suspended
    namespace: e2e-operatorupgrade-117b
    resourceVersion: "9230"
    uid: 2fe077f5-aae3-46ef-a2ff-59e4b73e0bf6
  spec:
    flinkConfiguration:
      env.java.opts.all: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions
        -XX:-BytecodeVerificationRemote
      execution.checkpointing.dir: file:///state/suspended/checkpoints
      execution.checkpointing.interval: 1s
      execution.checkpointing.savepoint-dir: file:///state/suspended/savepoints
      kubernetes.entry.path: /usr/bin/env
      kubernetes.jobmanager.cpu.limit-factor: "20"
      kubernetes.taskmanager.cpu.limit-factor: "20"
      taskmanager.numberOfTaskSlots: "2"
    flinkVersion: v2_2
    image: test-job:2.2
    job:
      args:
      - --label
      - v1
      - --output
      - /test/suspended/output
      - --switchboard
      - /test/suspended/switchboard
      entryClass: dev.baton.testjob.TestJob
      jarURI: local:///opt/flink/usrlib/test-job.jar
      parallelism: 1
      state: suspended
      upgradeMode: savepoint
    jobManager:
      resource:
        cpu: 0.1
        memory: 1024m
    podTemplate:
      spec:
        containers:
        - name: flink-main-container
          volumeMounts:
          - mountPath: /state
            name: state
          - mountPath: /test
            name: test
        volumes:
        - hostPath:
            path: /var/lib/flink-data/e2e-operatorupgrade-117b/state
            type: Directory
          name: state
        - hostPath:
            path: /var/lib/flink-data/e2e-operatorupgrade-117b/test
            type: Directory
          name: test
    serviceAccount: default
    taskManager:
      resource:
        cpu: 0.1
        memory: 1024m
  status:
    clusters: []
    conditions:
    - lastTransitionTime: "2026-12-30T03:03:24Z"
      message: The job is suspended. Set spec.job.state to running to resume it.
      observedGeneration: 2
      reason: Suspended
      status: "True"
      type: Ready
    current:
      attempt:
        cluster: 1
        jobId: 7069bbb1863a3555a368732f879a704e
        number: 1
        purpose: Start
        version:
          revision: b105d17d04
      end:
        at: "2026-12-30T03:03:20.660Z"
        fenced: true
        generation: 2
        message: Job 7069bbb1863a3555a368732f879a704e stopped with the savepoint file:/state/suspended/savepoints/baton-7069bbb1863a3555a368732f879a704e/1b4d79ca6de73a6cbf5c277de14e6833/savepoint-7069bb-6540583f18cb.
        outcome: Stopped
        savepoint: file:/state/suspended/savepoints/baton-7069bbb1863a3555a368732f879a704e/1b4d79ca6de73a6cbf5c277de14e6833/savepoint-7069bb-6540583f18cb
      launch:
        allowNonRestoredState: false
        checkpointTimeoutMillis: 600000
        checkpointing: Periodic
        jobManagerProcess: 1ee79306-8972-4445-9b2d-44c5df8fcfb5/0
        jobName: suspended
        keepsMain: false
        releasedAt: "2026-12-30T03:03:00.673Z"
        steps:
          beganAt: "2026-12-30T03:02:33.322Z"
          builtAt: "2026-12-30T03:02:50.560Z"
        submitterPod: 30a9ce9a-7fad-470c-b65b-900bbb68bd2d
      progress:
        checkpointId: 8
        mainEnded: true
        provenAt: "2026-12-30T03:03:15.958Z"
        runningAt: "2026-12-30T03:03:13.403Z"
        seenAt: "2026-12-30T03:03:03.160Z"
      stop:
        directory: file:/state/suspended/savepoints/baton-7069bbb1863a3555a368732f879a704e/1b4d79ca6de73a6cbf5c277de14e6833
        method: Savepoint
        requestedAt: "2026-12-30T03:03:19.146Z"
        serial: 1
        triggerId: 1b4d79ca6de73a6cbf5c277de14e6833
        wasHealthy: true
      storage:
        archiveDirectory: file:///state/suspended/checkpoints/baton-archive
        checkpointDirectory: file:/state/suspended/checkpoints/7069bbb1863a3555a368732f879a704e
        recorded: true
        stopDirectory: file:/state/suspended/savepoints/baton-7069bbb1863a3555a368732f879a704e
    jobManagerDeploymentStatus: MISSING
    jobStatus:
      jobId: 7069bbb1863a3555a368732f879a704e
      jobName: suspended
      startTime: "1798599780673"
      state: FINISHED
      updateTime: "1798599800660"
      upgradeSavepointPath: file:/state/suspended/savepoints/baton-7069bbb1863a3555a368732f879a704e/1b4d79ca6de73a6cbf5c277de14e6833/savepoint-7069bb-6540583f18cb
    lifecycleState: SUSPENDED
    observedGeneration: 2
    phase: Suspended
    ready: true
    reason: Suspended
    reconciliationStatus:
      state: DEPLOYED
    retention:
      directories:
      - file:/state/suspended/checkpoints
      - file:/state/suspended/savepoints
      - file:///state/suspended/checkpoints/baton-archive
      littered: 0
      shared: []
      sweeps: 0
    sequence: 1
    snapshots:
      requests: {}
      serial: 1
      unlisted: []
    suspended: true
    taskManager:
      labelSelector: app.kubernetes.io/component=taskmanager,flink.baton.dev/cluster=0,flink.baton.dev/uid=2fe077f5-aae3-46ef-a2ff-59e4b73e0bf6
      replicas: 0
- apiVersion: flink.baton.dev/v1beta1
  kind: FlinkSessionJob
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"flink.baton.dev/v1beta1","kind":"FlinkSessionJob","metadata":{"annotations":{},"name":"tenant","namespace":"e2e-operatorupgrade-117b"},"spec":{"deploymentName":"session","flinkConfiguration":{"execution.checkpointing.dir":"file:///state/tenant/checkpoints","execution.checkpointing.savepoint-dir":"file:///state/tenant/savepoints"},"job":{"args":["--label","v1","--output","/test/tenant/output","--switchboard","/test/tenant/switchboard"],"entryClass":"dev.baton.testjob.TestJob","jarURI":"local:///opt/flink/usrlib/test-job.jar","parallelism":1,"upgradeMode":"savepoint"}}}
    creationTimestamp: "2026-12-30T03:02:34Z"
    finalizers:
    - flink.baton.dev/finalizer
    generation: 1
    name: tenant
    namespace: e2e-operatorupgrade-117b
    resourceVersion: "9285"
    uid: 1d8bd8f9-3fce-430a-9374-6e1189f973e1
  spec:
    deploymentName: session
    flinkConfiguration:
      execution.checkpointing.dir: file:///state/tenant/checkpoints
      execution.checkpointing.savepoint-dir: file:///state/tenant/savepoints
    job:
      args:
      - --label
      - v1
      - --output
      - /test/tenant/output
      - --switchboard
      - /test/tenant/switchboard
      entryClass: dev.baton.testjob.TestJob
      jarURI: local:///opt/flink/usrlib/test-job.jar
      parallelism: 1
      upgradeMode: savepoint
  status:
    clusters:
    - host:
        cluster: 1
        revision: 398fe58951
        uid: fbce6d94-22f1-433d-8666-0d1021176a12
      number: 1
      revision: 633427def1
      slots: 1
      state: Up
    conditions:
    - lastTransitionTime: "2026-12-30T03:03:27Z"
      message: Job 1647e108d068334fa3c80084081848bb is running.
      observedGeneration: 1
      reason: Running
      status: "True"
      type: Ready
    current:
      attempt:
        cluster: 1
        jobId: 1647e108d068334fa3c80084081848bb
        number: 1
        purpose: Start
        version:
          revision: 633427def1
      launch:
        allowNonRestoredState: false
        checkpointTimeoutMillis: 600000
        checkpointing: Periodic
        jobManagerProcess: e05781b6-d16c-4a01-943a-01142d928543/0
        jobName: tenant
        keepsMain: false
        releasedAt: "2026-12-30T03:03:20.045Z"
        steps:
          beganAt: "2026-12-30T03:03:00.766Z"
          builtAt: "2026-12-30T03:03:19.691Z"
        submitterPod: 1b13132b-4c3c-4d9b-9d9e-5b1f2b481f54
      progress:
        checkpointId: 1
        mainEnded: true
        provenAt: "2026-12-30T03:03:27.894Z"
        runningAt: "2026-12-30T03:03:27.092Z"
        seenAt: "2026-12-30T03:03:21.384Z"
      storage:
        archiveDirectory: file:///state/session/checkpoints/baton-archive
        checkpointDirectory: file:/state/tenant/checkpoints/1647e108d068334fa3c80084081848bb
        recorded: true
        stopDirectory: file:/state/tenant/savepoints/baton-1647e108d068334fa3c80084081848bb
    jobManagerDeploymentStatus: READY
    jobStatus:
      jobId: 1647e108d068334fa3c80084081848bb
      jobName: tenant
      startTime: "1798599800045"
      state: RUNNING
      updateTime: "1798599804135"
    lifecycleState: STABLE
    observedGeneration: 1
    phase: Running
    ready: true
    reason: Running
    reconciliationStatus:
      state: DEPLOYED
    retention:
      directories:
      - file:/state/tenant/checkpoints
      - file:/state/tenant/savepoints
      - file:///state/session/checkpoints/baton-archive
      littered: 0
      shared: []
      sweeps: 0
    sequence: 1
    snapshots:
      requests: {}
      serial: 0
      unlisted: []
    suspended: false
    taskManager:
      labelSelector: app.kubernetes.io/component=taskmanager,flink.baton.dev/cluster=1,flink.baton.dev/uid=fbce6d94-22f1-433d-8666-0d1021176a12
      replicas: 1
    tenancy:
      host:
        cluster: 1
        revision: 398fe58951
        uid: fbce6d94-22f1-433d-8666-0d1021176a12
- apiVersion: flink.baton.dev/v1beta1
  kind: FlinkStateSnapshot
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"flink.baton.dev/v1beta1","kind":"FlinkStateSnapshot","metadata":{"annotations":{},"name":"kept","namespace":"e2e-operatorupgrade-117b"},"spec":{"jobReference":{"kind":"FlinkDeployment","name":"running"},"savepoint":{}}}
    creationTimestamp: "2026-12-30T03:04:01Z"
    finalizers:
    - flink.baton.dev/dispose
    generation: 1
    labels:
      job-reference.kind: FlinkDeployment
      job-reference.name: running
      snapshot.state: COMPLETED
      snapshot.trigger-type: MANUAL
      snapshot.type: SAVEPOINT
    name: kept
    namespace: e2e-operatorupgrade-117b
    resourceVersion: "9423"
    uid: b5324367-a26e-4e72-bec6-5182972b80e3
  spec:
    jobReference:
      kind: FlinkDeployment
      name: running
    savepoint: {}
  status:
    durationMillis: 906
    failures: 0
    jobId: eb9fb6dbd5553c028171c3ff9680107a
    path: file:/state/running/savepoints/savepoint-eb9fb6-fcb79272818d
    resultTimestamp: "2026-12-30T03:04:04.738Z"
    sizeBytes: 834
    state: COMPLETED
    triggerId: 2a0371624bff36c99585bad66fec14f0
    triggerTimestamp: "2026-12-30T03:04:02.596Z"
- apiVersion: flink.baton.dev/v1beta1
  kind: FlinkStateSnapshot
  metadata:
    creationTimestamp: "2026-12-30T03:03:21Z"
    generation: 1
    labels:
      flink.baton.dev/serial: "1"
      flink.baton.dev/uid: 2fe077f5-aae3-46ef-a2ff-59e4b73e0bf6
      job-reference.kind: FlinkDeployment
      job-reference.name: suspended
      snapshot.state: COMPLETED
      snapshot.trigger-type: UPGRADE
      snapshot.type: SAVEPOINT
    name: suspended-7ccfc-upgrade-1
    namespace: e2e-operatorupgrade-117b
    ownerReferences:
    - apiVersion: flink.baton.dev/v1beta1
      kind: FlinkDeployment
      name: suspended
      uid: 2fe077f5-aae3-46ef-a2ff-59e4b73e0bf6
    resourceVersion: "9212"
    uid: d9b69609-d0dc-4068-b14f-10e53b7cde18
  spec:
    jobReference:
      kind: FlinkDeployment
      name: suspended
    savepoint:
      alreadyExists: true
      disposeOnDelete: false
      path: file:/state/suspended/savepoints/baton-7069bbb1863a3555a368732f879a704e/1b4d79ca6de73a6cbf5c277de14e6833/savepoint-7069bb-6540583f18cb
  status:
    durationMillis: 265
    failures: 0
    jobId: 7069bbb1863a3555a368732f879a704e
    path: file:/state/suspended/savepoints/baton-7069bbb1863a3555a368732f879a704e/1b4d79ca6de73a6cbf5c277de14e6833/savepoint-7069bb-6540583f18cb
    resultTimestamp: "2026-12-30T03:03:20.660Z"
    sizeBytes: 834
    state: COMPLETED
    triggerTimestamp: "2026-12-30T03:03:19.146Z"
kind: List
metadata:
  resourceVersion: ""
