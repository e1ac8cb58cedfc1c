# They expect the scrape job to be named bidscreen. docs/guides/operate.md#answer-an-alert says what to do about each.
groups:
  - name: bidscreen
    rules:
      - alert: BidscreenDown
        expr: up{job="bidscreen"} == 0 or absent(up{job="bidscreen"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: 'Prometheus cannot read {{ or $labels.instance "any bidscreen service" }}.'

      # A worker exports its lag, even a lag of zero, from the moment it has loaded a partition.
      - alert: BidscreenNoWorker
        expr: >
          absent(bidscreen_lag_events{service="featurizer"})
          or absent(bidscreen_lag_events{service="scorer"})
          or absent(bidscreen_lag_events{service="markets"})
          or absent(bidscreen_lag_events{service="recommender"})
          or absent(bidscreen_lag_events{service="trainer"})
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: No worker of {{ $labels.service }} has a partition loaded.

      - alert: BidscreenKafkaFailing
        expr: rate(bidscreen_retries_total[2m]) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Requests from {{ $labels.instance }} to Kafka or the schema registry keep failing.

      - alert: BidscreenRequestsFailing
        expr: >
          sum by (service) (rate(bidscreen_http_requests_total{code=~"5.."}[5m]))
          / sum by (service) (rate(bidscreen_http_requests_total[5m]))
          > 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.service }} fails {{ $value | humanizePercentage }} of its requests."

      # The trainer rightly spends a long time on one request.
      - alert: BidscreenStalled
        expr: >
          sum by (instance, service) (bidscreen_lag_events{service!="trainer"}) > 0
          unless sum by (instance, service) (rate(bidscreen_events_total[5m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Events wait for {{ $labels.service }} on {{ $labels.instance }}, and it handles none.

      - alert: BidscreenTrainerStalled
        expr: >
          sum(bidscreen_lag_events{service="trainer"}) > 0
          unless sum(rate(bidscreen_events_total{service="trainer"}[5m])) > 0
        for: 3h
        labels: {severity: warning}
        annotations:
          summary: The trainer has been on one request for three hours.

      - alert: BidscreenLagging
        expr: sum by (service) (bidscreen_lag_events) > 10000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} is {{ $value | humanize }} events behind."

      # A count of rejections appears with the first one, which increase() cannot see: hence the second line.
      - alert: BidscreenOffsetsLost
        expr: >
          sum by (service) (
            increase(bidscreen_rejections_total{reason="offsets_lost"}[6h]) > 0
            or (bidscreen_rejections_total{reason="offsets_lost"} unless last_over_time(bidscreen_rejections_total[6h] offset 6h))
          )
        labels: {severity: critical}
        annotations:
          summary: Kafka deleted events before {{ $labels.service }} read them.

      - alert: BidscreenRejections
        expr: >
          sum by (service, reason) (
            increase(bidscreen_rejections_total{reason!="offsets_lost"}[1h]) > 0
            or (bidscreen_rejections_total{reason!="offsets_lost"} unless last_over_time(bidscreen_rejections_total[1h] offset 1h))
          )
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} sent events to dead-letters ({{ $labels.reason }})."

      - alert: BidscreenNotAssessable
        expr: >
          sum by (market) (increase(bidscreen_scores_total{status="not-assessable"}[1d]))
          / (sum by (market) (increase(bidscreen_scores_total[1d])) >= 50)
          > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of a day's tenders in {{ $labels.market }} could not be assessed."

      - alert: BidscreenScoreDrift
        expr: abs(avg by (market) (bidscreen_score_drift)) > 0.1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Recent scores in {{ $labels.market }} differ from the earlier ones.
