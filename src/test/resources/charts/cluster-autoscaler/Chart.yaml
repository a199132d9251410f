apiVersion: v2
name: cluster-autoscaler
version: CHART_VERSION
appVersion: APP_VERSION
