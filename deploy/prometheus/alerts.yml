# What to do about each alert is in deploy/runbook.md. Scrape jobs are expected to be named iod-*.
groups:
  - name: iod
    rules:
      - alert: IodOutlookStale
        expr: max(iod_outlook_stale) == 1
        for: 1h
        labels: { severity: critical }
        annotations: { summary: The outlook is overdue. }

      - alert: IodSourceFailing
        expr: max by (source) (iod_source_failing) == 1
        for: 1d
        labels: { severity: warning }
        annotations: { summary: "Source {{ $labels.source }} has been failing for a day." }

      - alert: IodMonthHeldBack
        expr: max by (source) (iod_source_held_back) == 1
        for: 15m
        labels: { severity: critical }
        annotations: { summary: "Source {{ $labels.source }} has a suspect month, or has lost some." }

      - alert: IodPassOverdue
        expr: max(iod_task_overdue) == 1
        for: 15m
        labels: { severity: critical }
        annotations: { summary: Nothing is looking at the sources. }

      - alert: IodTaskFailing
        expr: max by (task) (iod_task_failing) == 1
        for: 15m
        labels: { severity: warning }
        annotations: { summary: "The task {{ $labels.task }} has failed." }

      - alert: IodRowUnreadable
        expr: max(iod_unreadable_rows) > 0
        for: 5m
        labels: { severity: warning }
        annotations: { summary: A row of the database cannot be read and is skipped. }

      - alert: IodQueueStuck
        expr: sum(iod_queue_jobs) > 0 unless sum(increase(iod_jobs_total[15m])) > 0
        for: 15m
        labels: { severity: critical }
        annotations: { summary: Jobs are waiting and none finishes. }

      - alert: IodRunNeedsAttention
        expr: max(iod_runs_parked) > 0 or max(iod_outlook_run_failed) == 1
        for: 5m
        labels: { severity: critical }
        annotations: { summary: "A run is parked, or the outlook's run has failed." }

      - alert: IodDatabaseFailing
        expr: min(iod_database_up) == 0 or sum(increase(iod_database_errors_total[5m])) > 0
        for: 10m
        labels: { severity: critical }
        annotations: { summary: The database is away or full. }

      - alert: IodServiceDown
        expr: up{job=~"iod-.*"} == 0
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.job }} does not answer." }
