apiVersion: v2
name: karpenter
version: CHART_VERSION
appVersion: APP_VERSION
