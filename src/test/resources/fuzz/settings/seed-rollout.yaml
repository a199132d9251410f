nodegroups:
  general:
    canary: 10%
health:
  quietPolls: 12
  failureThreshold: 5
  soak: 10m
  checks:
    - name: errors
      prometheus: {url: "http://prometheus.example:9090", tokenEnv: TOKEN, query: "job:errors:5m", max: 0.01}
    - name: orders
      prometheus:
        service: {namespace: monitoring, name: prometheus, port: 9090, https: true}
        query: sum(rate(orders_total[5m]))
        min: 2
    - name: alarms
      cloudwatch: {alarms: [checkout-5xx]}
notifications:
  - {type: slack, urlEnv: SLACK_URL}
  - {type: webhook, urlEnv: OPS_URL, events: [failed, paused]}
maintenance:
  timeZone: Europe/Berlin
  windows:
    - days: [Mon-Thu, Sat]
      start: 22:00
      end: 2:00
  freezes:
    - from: 2027-11-25
      to: 2027-11-29
      reason: Black Friday
