image: {repository: registry.example/aws-load-balancer-controller, tag: APP_VERSION}
