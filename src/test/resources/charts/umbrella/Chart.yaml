apiVersion: v2
name: umbrella
version: CHART_VERSION
appVersion: APP_VERSION
dependencies:
  - {name: helpers, version: 1.0.0}
  - {name: cache, version: 1.0.0}
