controller:
  image: {repository: registry.example/karpenter/controller, tag: APP_VERSION}
  env: []
replicas: 1
account: 0
