apiVersion: v2
name: changeable
version: CHART_VERSION
appVersion: APP_VERSION
