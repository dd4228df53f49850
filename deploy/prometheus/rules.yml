# docs/run-a-server/operations.md says what to do about each. Only the first depends on the job's name.
groups:
  - name: jounce
    rules:
      - alert: JounceDown
        expr: up{job="jounce"} == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "The daemon does not answer"}

      - alert: JounceStalled
        expr: rate(jounce_ticks_total[1m]) == 0
        labels: {severity: critical}
        annotations: {summary: "No tick has completed for a minute"}

      - alert: JounceRestarting
        expr: resets(jounce_ticks_total[30m]) >= 3
        labels: {severity: critical}
        annotations: {summary: "The daemon has restarted {{ $value }} times in half an hour"}

      - alert: JounceOverloaded
        expr: rate(jounce_late_ticks_total[2m]) / rate(jounce_ticks_total[2m]) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $value | humanizePercentage }} of ticks are late"}

      - alert: JounceOnCpu
        expr: jounce_gpu == 0
        labels: {severity: info}
        annotations: {summary: "The daemon simulates on the CPU"}

      - alert: JounceNearlyFull
        expr: jounce_used / jounce_capacity > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the room for {{ $labels.resource }} is used"

      - alert: JounceFull
        expr: increase(jounce_refusals_total{reason="full"}[5m]) > 0
        labels: {severity: warning}
        annotations: {summary: "Requests or connections are refused for want of room"}

      - alert: JounceDroppingContacts
        expr: increase(jounce_dropped_pairs_total[5m]) > 0
        labels: {severity: warning}
        annotations: {summary: "A world is past the limit of contacts, so bodies pass through each other"}

      - alert: JounceRefusingTokens
        expr: rate(jounce_refusals_total{reason="unauthenticated"}[2m]) > 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "More than one token a second is refused"}

      - alert: JounceShortOfDescriptors
        expr: process_open_fds / process_max_fds > 0.8 and jounce_ticks_total
        for: 2m
        labels: {severity: warning}
        annotations: {summary: "{{ $value | humanizePercentage }} of file descriptors are used"}

      - alert: JounceCheckpointFailing
        expr: increase(jounce_checkpoint_failures_total[5m]) > 0
        labels: {severity: critical}
        annotations: {summary: "A checkpoint could not be written"}

      - alert: JounceLogFailing
        expr: jounce_wal_refusing == 1
        labels: {severity: critical}
        annotations: {summary: "Changes are refused, since the write-ahead log cannot be written"}

      # Raise the 600 s if --checkpoint-interval is near it, and drop the rule if that is 0.
      - alert: JounceCheckpointOld
        expr: time() - jounce_checkpoint_timestamp_seconds > 600
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "There has been no checkpoint for ten minutes or more"}

      # This is counted at the start, so no increase would ever be seen.
      - alert: JounceCheckpointDamaged
        expr: jounce_damaged_checkpoints_total > 0
        labels: {severity: warning}
        annotations: {summary: "The daemon passed over a damaged checkpoint when it started"}

      - alert: JounceReloadFailed
        expr: increase(jounce_reload_failures_total[15m]) > 0
        labels: {severity: warning}
        annotations: {summary: "A new key or certificate was refused, and the old one is in use"}

      - alert: JounceCertificateExpiring
        expr: jounce_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        labels: {severity: warning}
        annotations: {summary: "The TLS certificate has less than 14 days left"}
