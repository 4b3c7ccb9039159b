# For `promtool test rules`. Each alert is silent at the first time, and fires at the second.
rule_files: [baton/monitoring/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - series: 'baton_job_state{namespace="shop", kind="FlinkDeployment", name="orders", state="Stalled", reason="ImagePullFailed"}'
        values: 1+0x20
      - series: 'baton_job_state{namespace="shop", kind="FlinkDeployment", name="well", state="Ready", reason="Running"}'
        values: 1+0x20
    alert_rule_test:
      - {alertname: BatonJobStalled, eval_time: 4m}
      - alertname: BatonJobStalled
        eval_time: 6m
        exp_alerts:
          - exp_labels: {namespace: shop, kind: FlinkDeployment, name: orders, reason: ImagePullFailed, severity: warning}
            exp_annotations:
              summary: "shop/orders needs a person, because of ImagePullFailed."
              description: "Run: kubectl baton status -n shop FlinkDeployment/orders"
  - interval: 1m
    input_series:
      - series: 'baton_job_stopped_seconds_total{namespace="shop", kind="FlinkDeployment", name="orders"}'
        values: 0 0 1+0x10 61+60x10
    alert_rule_test:
      - {alertname: BatonJobDown, eval_time: 12m}
      - alertname: BatonJobDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {namespace: shop, kind: FlinkDeployment, name: orders, severity: critical}
            exp_annotations:
              summary: "shop/orders has been down for most of five minutes."
              description: "Run: kubectl baton status -n shop FlinkDeployment/orders"
  - interval: 1m
    input_series:
      - series: 'baton_job_checkpoint_age_seconds{namespace="shop", kind="FlinkDeployment", name="orders"}'
        values: 0+60x80
    alert_rule_test:
      - {alertname: BatonCheckpointTooOld, eval_time: 60m}
      - alertname: BatonCheckpointTooOld
        eval_time: 70m
        exp_alerts:
          - exp_labels: {namespace: shop, kind: FlinkDeployment, name: orders, severity: warning}
            exp_annotations:
              summary: "shop/orders has completed no checkpoint for an hour."
              description: "Run: kubectl baton status -n shop FlinkDeployment/orders"
  - interval: 1m
    input_series:
      - series: 'baton_job_restarts_total{namespace="shop", kind="FlinkDeployment", name="orders", by="baton"}'
        values: 0+0x5 1+0x30 2 3 3 3 3
      - series: 'baton_job_restarts_total{namespace="shop", kind="FlinkDeployment", name="orders", by="flink"}'
        values: 0+0x36 1 2 3 3 3
    alert_rule_test:
      - {alertname: BatonJobRestarting, eval_time: 30m}
      - alertname: BatonJobRestarting
        eval_time: 41m
        exp_alerts:
          - exp_labels: {namespace: shop, kind: FlinkDeployment, name: orders, severity: warning}
            exp_annotations:
              summary: "shop/orders keeps restarting."
              description: "Run: kubectl baton status -n shop FlinkDeployment/orders"
  - interval: 1m
    input_series:
      - series: 'baton_job_rollbacks_total{namespace="shop", kind="FlinkDeployment", name="orders"}'
        values: 0+0x10 1+0x10
    alert_rule_test:
      - {alertname: BatonUpgradeRolledBack, eval_time: 9m}
      - alertname: BatonUpgradeRolledBack
        eval_time: 12m
        exp_alerts:
          - exp_labels: {namespace: shop, kind: FlinkDeployment, name: orders, severity: warning}
            exp_annotations:
              summary: "shop/orders was rolled back."
              description: "Run: kubectl baton status -n shop FlinkDeployment/orders"
  - interval: 1m
    input_series:
      - series: 'baton_leader{job="baton", pod="a"}'
        values: 1+0x10 0+0x10
      - series: 'baton_leader{job="baton", pod="b"}'
        values: 0+0x21
    alert_rule_test:
      - {alertname: BatonHasNoLeader, eval_time: 10m}
      - alertname: BatonHasNoLeader
        eval_time: 18m
        exp_alerts:
          - exp_labels: {job: baton, severity: critical}
            exp_annotations:
              summary: "No operator is at work, so no job is recovered or upgraded."
              description: "Look at the operator's pods and its lease."
  - interval: 1m
    input_series:
      - series: 'baton_leader{job="baton", pod="a"}'
        values: 1+0x10 stale
    alert_rule_test:
      - {alertname: BatonHasNoLeader, eval_time: 10m}
      - alertname: BatonHasNoLeader
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "No operator is at work, so no job is recovered or upgraded."
              description: "Look at the operator's pods and its lease."
  - interval: 1m
    input_series:
      - series: 'baton_reconciles_total{job="baton"}'
        values: 0+60x60
      - series: 'baton_reconcile_errors_total{job="baton"}'
        values: 0+1x20 50+30x39
    alert_rule_test:
      - {alertname: BatonPassesFail, eval_time: 20m}
      - alertname: BatonPassesFail
        eval_time: 45m
        exp_alerts:
          - exp_labels: {job: baton, severity: warning}
            exp_annotations:
              summary: "Many of the operator's passes end in an error."
              description: "Its log names the resource and the request."
  - interval: 1m
    input_series:
      - series: 'baton_reconcile_queue{job="baton"}'
        values: 0 2000 500 0+0x10 200+0x20
    alert_rule_test:
      - {alertname: BatonFallsBehind, eval_time: 12m}
      - alertname: BatonFallsBehind
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: baton, severity: warning}
            exp_annotations:
              summary: "The operator has more work than it can do."
              description: "Give it more CPU, or shard the fleet."
  - interval: 1m
    input_series:
      - series: 'baton_job_autoscaler_state{namespace="shop",name="orders",kind="FlinkDeployment",state="Limited"}'
        values: 1+0x30
      - series: 'baton_job_autoscaler_state{namespace="shop",name="refunds",kind="FlinkDeployment",state="Balanced"}'
        values: 1+0x30
    alert_rule_test:
      - {alertname: BatonJobCannotScale, eval_time: 10m}
      - alertname: BatonJobCannotScale
        eval_time: 20m
        exp_alerts:
          - exp_labels: {namespace: shop, name: orders, kind: FlinkDeployment, state: Limited, severity: warning}
            exp_annotations:
              summary: "The autoscaler cannot help shop/orders: Limited."
              description: "Run: kubectl baton status -n shop FlinkDeployment/orders"
