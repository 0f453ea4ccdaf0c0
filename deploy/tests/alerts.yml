# For `promtool test rules`: each alert is silent while all is well, and fires when it is not.
rule_files: [../prometheus/alerts.yml]
evaluation_interval: 5m

tests:
  - name: trouble starts after an hour
    interval: 5m
    input_series:
      - { series: iod_outlook_stale, values: 0x12 1x320 }
      - { series: 'iod_source_failing{source="core"}', values: 0x12 1x320 }
      - { series: 'iod_source_held_back{source="ersst-v6"}', values: 0x12 1x320 }
      - { series: 'iod_task_overdue{task="ingest"}', values: 0x12 1x320 }
      - { series: 'iod_task_failing{task="trainer"}', values: 0x12 1x320 }
      - { series: iod_unreadable_rows, values: 0x12 1x320 }
      - { series: 'iod_queue_jobs{worker="trainer"}', values: 50x330 }
      - { series: 'iod_jobs_total{step="fit"}', values: 0+10x12 120x320 }
      - { series: iod_runs_parked, values: 0x12 1x320 }
      - { series: iod_database_errors_total, values: 0x12 }
      - { series: iod_database_up, values: 1x12 0x320 }
      - { series: 'up{job="iod-trainer"}', values: 1x12 0x320 }
    promql_expr_test:
      - expr: ALERTS
        eval_time: 1h
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 26h
        exp_samples:
          - { labels: '{alertname="IodOutlookStale"}', value: 1 }
          - { labels: '{alertname="IodSourceFailing"}', value: 1 }
          - { labels: '{alertname="IodMonthHeldBack"}', value: 1 }
          - { labels: '{alertname="IodPassOverdue"}', value: 1 }
          - { labels: '{alertname="IodTaskFailing"}', value: 1 }
          - { labels: '{alertname="IodRowUnreadable"}', value: 1 }
          - { labels: '{alertname="IodQueueStuck"}', value: 1 }
          - { labels: '{alertname="IodRunNeedsAttention"}', value: 1 }
          - { labels: '{alertname="IodDatabaseFailing"}', value: 1 }
          - { labels: '{alertname="IodServiceDown"}', value: 1 }

  - name: no worker has ever finished a job
    interval: 5m
    input_series:
      - { series: 'iod_queue_jobs{worker="trainer"}', values: 50x12 }
    alert_rule_test:
      - alertname: IodQueueStuck
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: Jobs are waiting and none finishes. }
