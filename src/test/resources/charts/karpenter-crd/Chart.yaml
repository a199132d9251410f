apiVersion: v2
name: karpenter-crd
version: CHART_VERSION
appVersion: APP_VERSION
