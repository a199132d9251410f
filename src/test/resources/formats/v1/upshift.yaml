addons:
  builds: default
  pins: {vpc-cni: v1.21.1-eksbuild.3}
nodegroups:
  apps: {maxUnavailable: 3}
owners:
  - {object: Deployment/legacy/*, owner: argo-cd}
limits: {addons: 2}
timeouts: {settle: 30m}
hooks:
  - {name: announce, when: before-stage, command: ["true"], timeout: 1m}
ignores:
  - {rule: budget-never-allows, object: PodDisruptionBudget/legacy/*, reason: It is scaled to zero., expires: 2027-01-31}
