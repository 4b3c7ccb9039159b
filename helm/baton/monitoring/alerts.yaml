groups:
  - name: baton
    rules:
      - alert: BatonJobStalled
        expr: max by (namespace, kind, name, reason) (baton_job_state{state="Stalled"})
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.name }} needs a person, because of {{ $labels.reason }}."
          description: "Run: kubectl baton status -n {{ $labels.namespace }} {{ $labels.kind }}/{{ $labels.name }}"
      - alert: BatonJobDown
        expr: max by (namespace, kind, name) (rate(baton_job_stopped_seconds_total[5m])) > 0.5
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.name }} has been down for most of five minutes."
          description: "Run: kubectl baton status -n {{ $labels.namespace }} {{ $labels.kind }}/{{ $labels.name }}"
      - alert: BatonCheckpointTooOld
        expr: min by (namespace, kind, name) (baton_job_checkpoint_age_seconds) > 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.name }} has completed no checkpoint for an hour."
          description: "Run: kubectl baton status -n {{ $labels.namespace }} {{ $labels.kind }}/{{ $labels.name }}"
      - alert: BatonJobRestarting
        expr: sum by (namespace, kind, name) (increase(baton_job_restarts_total[30m])) > 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.name }} keeps restarting."
          description: "Run: kubectl baton status -n {{ $labels.namespace }} {{ $labels.kind }}/{{ $labels.name }}"
      - alert: BatonUpgradeRolledBack
        expr: sum by (namespace, kind, name) (increase(baton_job_rollbacks_total[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.name }} was rolled back."
          description: "Run: kubectl baton status -n {{ $labels.namespace }} {{ $labels.kind }}/{{ $labels.name }}"
      - alert: BatonJobCannotScale
        expr: baton_job_autoscaler_state{state=~"Limited|NoMetrics"} == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The autoscaler cannot help {{ $labels.namespace }}/{{ $labels.name }}: {{ $labels.state }}."
          description: "Run: kubectl baton status -n {{ $labels.namespace }} {{ $labels.kind }}/{{ $labels.name }}"
      - alert: BatonHasNoLeader
        expr: max by (job) (baton_leader) == 0 or absent(baton_leader)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No operator is at work, so no job is recovered or upgraded."
          description: "Look at the operator's pods and its lease."
      - alert: BatonPassesFail
        expr: sum by (job) (rate(baton_reconcile_errors_total[10m])) / sum by (job) (rate(baton_reconciles_total[10m])) > 0.2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Many of the operator's passes end in an error."
          description: "Its log names the resource and the request."
      - alert: BatonFallsBehind
        expr: min_over_time(baton_reconcile_queue[10m]) > 100
        labels: {severity: warning}
        annotations:
          summary: "The operator has more work than it can do."
          description: "Give it more CPU, or shard the fleet."
