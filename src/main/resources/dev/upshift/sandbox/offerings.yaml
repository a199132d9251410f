# What a built-in sandbox offers. The builds and their ranges are shaped like EKS's, but are illustrative: never take
# them for what AWS offers. A sandbox made from a snapshot uses the snapshot's builds instead.
#
# No CoreDNS build spans 1.34 and 1.35, so that plans meet a hop that no build fits on both sides.
addons:
  vpc-cni:
    workload: {kind: DaemonSet, namespace: kube-system, name: aws-node}
    image: amazon-k8s-cni
    stock:
      env.AWS_VPC_K8S_CNI_LOGLEVEL: DEBUG
      env.ENABLE_PREFIX_DELEGATION: "false"
      env.WARM_ENI_TARGET: "1"
      init.env.DISABLE_TCP_EARLY_DEMUX: "false"
    builds:
      - {version: v1.17.1-eksbuild.1, from: "1.25", to: "1.30", defaultFor: ["1.25", "1.26", "1.27", "1.28"]}
      - {version: v1.18.6-eksbuild.1, from: "1.25", to: "1.32", defaultFor: ["1.29", "1.30"]}
      - {version: v1.19.2-eksbuild.1, from: "1.25", to: "1.33", defaultFor: ["1.31", "1.32"]}
      - {version: v1.19.6-eksbuild.7, from: "1.25", to: "1.34", defaultFor: ["1.33"]}
      - {version: v1.20.4-eksbuild.2, from: "1.28", to: "1.35", defaultFor: ["1.34"]}
      - {version: v1.21.1-eksbuild.3, from: "1.29", to: "1.37", defaultFor: ["1.35", "1.36"]}
      - {version: v1.22.2-eksbuild.1, from: "1.31", to: "1.37", defaultFor: ["1.37"]}
    schema:
      type: object
      additionalProperties: false
      properties:
        enableNetworkPolicy: {type: string}
        resources: {type: object}
        tolerations: {type: array}
        affinity: {type: object}
        env:
          type: object
          additionalProperties: false
          properties:
            AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG: {type: string}
            AWS_VPC_K8S_CNI_EXTERNALSNAT: {type: string}
            AWS_VPC_K8S_CNI_LOGLEVEL: {type: string}
            ENABLE_POD_ENI: {type: string}
            ENABLE_PREFIX_DELEGATION: {type: string}
            ENI_CONFIG_LABEL_DEF: {type: string}
            MINIMUM_IP_TARGET: {type: string}
            WARM_ENI_TARGET: {type: string}
            WARM_IP_TARGET: {type: string}
            WARM_PREFIX_TARGET: {type: string}
        init:
          type: object
          additionalProperties: false
          properties:
            env:
              type: object
              additionalProperties: false
              properties:
                DISABLE_TCP_EARLY_DEMUX: {type: string}

  coredns:
    workload: {kind: Deployment, namespace: kube-system, name: coredns}
    image: eks/coredns
    stock:
      replicaCount: 2
      corefile: |
        .:53 {
            errors
            health {
                lameduck 5s
            }
            ready
            kubernetes cluster.local in-addr.arpa ip6.arpa {
                pods insecure
                fallthrough in-addr.arpa ip6.arpa
            }
            prometheus :9153
            forward . /etc/resolv.conf
            cache 30
            loop
            reload
            loadbalance
        }
    builds:
      - {version: v1.10.1-eksbuild.18, from: "1.25", to: "1.30", defaultFor: ["1.25", "1.26", "1.27", "1.28"]}
      - {version: v1.11.3-eksbuild.1, from: "1.28", to: "1.32", defaultFor: ["1.29", "1.30", "1.31"]}
      - {version: v1.11.4-eksbuild.2, from: "1.29", to: "1.33", defaultFor: ["1.32"]}
      - {version: v1.11.4-eksbuild.14, from: "1.29", to: "1.33"}
      - {version: v1.12.1-eksbuild.2, from: "1.33", to: "1.34", defaultFor: ["1.33"]}
      - {version: v1.12.3-eksbuild.1, from: "1.33", to: "1.34", defaultFor: ["1.34"]}
      - {version: v1.13.2-eksbuild.1, from: "1.35", to: "1.37", defaultFor: ["1.35"]}
      - {version: v1.14.2-eksbuild.4, from: "1.36", to: "1.37", defaultFor: ["1.36", "1.37"]}
    schema:
      type: object
      additionalProperties: false
      properties:
        corefile: {type: string}
        replicaCount: {type: integer}
        autoScaling: {type: object}
        podAnnotations: {type: object}
        resources: {type: object}
        tolerations: {type: array}
        nodeSelector: {type: object}
        affinity: {type: object}

  kube-proxy:
    workload: {kind: DaemonSet, namespace: kube-system, name: kube-proxy}
    image: eks/kube-proxy
    stock:
      mode: iptables
    builds:
      - {version: v1.25.16-eksbuild.8, from: "1.25", to: "1.28", defaultFor: ["1.25"]}
      - {version: v1.26.15-eksbuild.5, from: "1.26", to: "1.29", defaultFor: ["1.26"]}
      - {version: v1.27.16-eksbuild.2, from: "1.27", to: "1.30", defaultFor: ["1.27"]}
      - {version: v1.28.15-eksbuild.4, from: "1.28", to: "1.31", defaultFor: ["1.28"]}
      - {version: v1.29.15-eksbuild.2, from: "1.29", to: "1.32", defaultFor: ["1.29"]}
      - {version: v1.30.14-eksbuild.2, from: "1.30", to: "1.33", defaultFor: ["1.30"]}
      - {version: v1.31.10-eksbuild.2, from: "1.31", to: "1.34", defaultFor: ["1.31"]}
      - {version: v1.32.6-eksbuild.2, from: "1.32", to: "1.35", defaultFor: ["1.32"]}
      - {version: v1.32.6-eksbuild.12, from: "1.32", to: "1.35"}
      - {version: v1.33.3-eksbuild.4, from: "1.33", to: "1.36", defaultFor: ["1.33"]}
      - {version: v1.34.0-eksbuild.2, from: "1.34", to: "1.37", defaultFor: ["1.34"]}
      - {version: v1.35.0-eksbuild.2, from: "1.35", to: "1.37", defaultFor: ["1.35"]}
      - {version: v1.36.0-eksbuild.2, from: "1.36", to: "1.37", defaultFor: ["1.36"]}
      - {version: v1.36.2-eksbuild.5, from: "1.36", to: "1.37"}
      - {version: v1.37.0-eksbuild.2, from: "1.37", to: "1.37", defaultFor: ["1.37"]}
    schema:
      type: object
      additionalProperties: false
      properties:
        mode: {type: string, enum: [iptables, ipvs, nftables]}
        resources: {type: object}
        ipvs:
          type: object
          properties:
            scheduler: {type: string}

  aws-ebs-csi-driver:
    workload: {kind: Deployment, namespace: kube-system, name: ebs-csi-controller}
    image: eks/aws-ebs-csi-driver
    builds:
      - {version: v1.37.0-eksbuild.1, from: "1.25", to: "1.32", defaultFor: ["1.25", "1.26", "1.27", "1.28", "1.29", "1.30", "1.31"]}
      - {version: v1.41.0-eksbuild.1, from: "1.25", to: "1.33", defaultFor: ["1.32"]}
      - {version: v1.51.1-eksbuild.1, from: "1.28", to: "1.35", defaultFor: ["1.33", "1.34"]}
      - {version: v1.60.0-eksbuild.1, from: "1.31", to: "1.37", defaultFor: ["1.35", "1.36", "1.37"]}
    schema: {type: object}

  metrics-server:
    workload: {kind: Deployment, namespace: kube-system, name: metrics-server}
    image: eks/metrics-server
    builds:
      - {version: v0.7.2-eksbuild.3, from: "1.25", to: "1.34", defaultFor: ["1.25", "1.26", "1.27", "1.28", "1.29", "1.30", "1.31", "1.32"]}
      - {version: v0.8.0-eksbuild.2, from: "1.31", to: "1.37", defaultFor: ["1.33", "1.34", "1.35", "1.36", "1.37"]}
    schema: {type: object}
