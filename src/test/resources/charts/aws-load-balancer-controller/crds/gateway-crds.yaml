apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: loadbalancerconfigurations.gateway.k8s.aws
spec:
  group: gateway.k8s.aws
  scope: Cluster
  names: {plural: loadbalancerconfigurations, kind: LoadBalancerConfiguration}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: From APP_VERSION.
          type: object
          x-kubernetes-preserve-unknown-fields: true
