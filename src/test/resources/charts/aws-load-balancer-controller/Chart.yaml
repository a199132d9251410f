apiVersion: v2
name: aws-load-balancer-controller
version: CHART_VERSION
appVersion: APP_VERSION
