apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: old
  annotations: &a {kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"policy/v1beta1","kind":"PodDisruptionBudget"}'}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    spec:
      volumes:
        - gitRepo: {repository: x}
      containers:
        - image: a:1
          args:
            - |
              text
