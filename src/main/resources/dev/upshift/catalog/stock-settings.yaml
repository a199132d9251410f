# What the three default add-ons look like when nobody has changed them. Any other setting is the user's own, and
# adoption must carry it over or get consent to lose it.
#
# `values` lists, for each path, every value that EKS has shipped. White space and the order of lists do not count, and
# an empty value is stock at a path that is not listed. `perCluster` names paths that EKS fills in for each cluster.
asOf: 2026-12-25
sources:
  - https://github.com/aws/amazon-vpc-cni-k8s, charts/aws-vpc-cni/values.yaml and config/master/aws-k8s-cni.yaml
  - https://github.com/eksctl-io/eksctl, pkg/addons/default/assets
  - public dumps of new EKS clusters, for kube-proxy and for VPC CNI v1.18 to v1.21

addons:
  vpc-cni:
    perCluster:
      - env.CLUSTER_ENDPOINT
      - env.CLUSTER_NAME
      - env.ENABLE_IPv4
      - env.ENABLE_IPv6
      - env.VPC_CNI_VERSION
      - env.VPC_ID
      - init.env.ENABLE_IPv6
    values:
      env.ADDITIONAL_ENI_TAGS: ["{}"]
      env.ANNOTATE_POD_IP: ["false"]
      env.AWS_VPC_CNI_NODE_PORT_SUPPORT: ["true"]
      env.AWS_VPC_ENI_MTU: ["9001"]
      env.AWS_VPC_K8S_CNI_CONFIGURE_RPFILTER: ["false"]
      env.AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG: ["false"]
      env.AWS_VPC_K8S_CNI_EXTERNALSNAT: ["false"]
      env.AWS_VPC_K8S_CNI_LOGLEVEL: [DEBUG]
      env.AWS_VPC_K8S_CNI_LOG_FILE: [/host/var/log/aws-routed-eni/ipamd.log]
      env.AWS_VPC_K8S_CNI_RANDOMIZESNAT: [prng]
      env.AWS_VPC_K8S_CNI_VETHPREFIX: [eni]
      env.AWS_VPC_K8S_PLUGIN_LOG_FILE: [/var/log/aws-routed-eni/plugin.log]
      env.AWS_VPC_K8S_PLUGIN_LOG_LEVEL: [DEBUG]
      env.DISABLE_INTROSPECTION: ["false"]
      env.DISABLE_METRICS: ["false"]
      env.DISABLE_NETWORK_RESOURCE_PROVISIONING: ["false"]
      env.ENABLE_IMDS_ONLY_MODE: ["false"]
      env.ENABLE_MULTI_NIC: ["false"]
      env.ENABLE_POD_ENI: ["false"]
      env.ENABLE_PREFIX_DELEGATION: ["false"]
      env.ENABLE_SUBNET_DISCOVERY: ["true"]
      env.NETWORK_POLICY_ENFORCING_MODE: [standard]
      env.WARM_ENI_TARGET: ["1"]
      env.WARM_PREFIX_TARGET: ["1"]
      env.MY_NODE_NAME:
        - fieldRef: {fieldPath: spec.nodeName}
        - fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}
      env.MY_POD_NAME:
        - fieldRef: {fieldPath: metadata.name}
        - fieldRef: {apiVersion: v1, fieldPath: metadata.name}
      init.env.DISABLE_TCP_EARLY_DEMUX: ["false"]
      branchENICooldown: [60]
      enableNetworkPolicy: ["false"]
      enableWindowsIpam: ["false"]
      enableWindowsPrefixDelegation: ["false"]
      minimumWindowsIPTarget: [3]
      warmWindowsIPTarget: [1]
      warmWindowsPrefixTarget: [0]
      containers.aws-node: [true]
      containers.aws-eks-nodeagent: [true]
      containers.aws-vpc-cni-init: [true]
      volumes.bpf-pin-path: [true]
      volumes.cni-bin-dir: [true]
      volumes.cni-net-dir: [true]
      volumes.dockershim: [true]
      volumes.log-dir: [true]
      volumes.run-dir: [true]
      volumes.xtables-lock: [true]
      resources:
        - requests: {cpu: 25m}
        - requests: {cpu: 10m}
      tolerations:
        - [{operator: Exists}]
      affinity:
        - nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchExpressions:
                    - {key: kubernetes.io/os, operator: In, values: [linux]}
                    - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
                    - {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, hybrid, auto]}
        - nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchExpressions:
                    - {key: kubernetes.io/os, operator: In, values: [linux]}
                    - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
                    - {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, hybrid]}
        - nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchExpressions:
                    - {key: kubernetes.io/os, operator: In, values: [linux]}
                    - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
                    - {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}
        - nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchExpressions:
                    - {key: beta.kubernetes.io/os, operator: In, values: [linux]}
                    - {key: beta.kubernetes.io/arch, operator: In, values: [amd64, arm64]}
                    - {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}
                - matchExpressions:
                    - {key: kubernetes.io/os, operator: In, values: [linux]}
                    - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
                    - {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}

  coredns:
    values:
      replicaCount: [2]
      args:
        - [-conf, /etc/coredns/Corefile]
      containers.coredns: [true]
      volumes.config-volume: [true]
      volumes.tmp: [true]
      resources:
        - {limits: {memory: 170Mi}, requests: {cpu: 100m, memory: 70Mi}}
      tolerations:
        - - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
          - {key: CriticalAddonsOnly, operator: Exists}
        - - {key: node-role.kubernetes.io/master, effect: NoSchedule}
          - {key: CriticalAddonsOnly, operator: Exists}
      topologySpreadConstraints:
        - - labelSelector: {matchLabels: {k8s-app: kube-dns}}
            maxSkew: 1
            topologyKey: topology.kubernetes.io/zone
            whenUnsatisfiable: ScheduleAnyway
      affinity:
        - nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchExpressions:
                    - {key: kubernetes.io/os, operator: In, values: [linux]}
                    - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
              - weight: 100
                podAffinityTerm:
                  topologyKey: kubernetes.io/hostname
                  labelSelector:
                    matchExpressions:
                      - {key: k8s-app, operator: In, values: [kube-dns]}
        - nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchExpressions:
                    - {key: beta.kubernetes.io/os, operator: In, values: [linux]}
                    - {key: beta.kubernetes.io/arch, operator: In, values: [amd64, arm64]}
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
              - weight: 100
                podAffinityTerm:
                  topologyKey: kubernetes.io/hostname
                  labelSelector:
                    matchExpressions:
                      - {key: k8s-app, operator: In, values: [kube-dns]}
      corefile:
        - |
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
        - |
          .:53 {
              errors
              health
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
        - |
          .:53 {
              errors
              health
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

  kube-proxy:
    perCluster: [apiVersion, kind]
    values:
      bindAddress: [0.0.0.0]
      clientConnection.burst: [10]
      clientConnection.contentType: [application/vnd.kubernetes.protobuf]
      clientConnection.kubeconfig: [/var/lib/kube-proxy/kubeconfig]
      clientConnection.qps: [5]
      configSyncPeriod: [15m0s]
      conntrack.maxPerCore: [32768]
      conntrack.min: [131072]
      conntrack.tcpCloseWaitTimeout: [1h0m0s]
      conntrack.tcpEstablishedTimeout: [24h0m0s]
      enableProfiling: [false]
      healthzBindAddress: ["0.0.0.0:10256"]
      iptables.masqueradeAll: [false]
      iptables.masqueradeBit: [14]
      iptables.minSyncPeriod: [0s]
      iptables.syncPeriod: [30s]
      ipvs.minSyncPeriod: [0s]
      ipvs.syncPeriod: [30s]
      mode: [iptables]
      oomScoreAdj: [-998]
      udpIdleTimeout: [250ms]
      metricsBindAddress: ["0.0.0.0:10249", "127.0.0.1:10249"]
      args:
        - [kube-proxy, --v=2, --config=/var/lib/kube-proxy-config/config, "--hostname-override=$(NODE_NAME)"]
        - [kube-proxy, --v=2, --config=/var/lib/kube-proxy-config/config]
        - [/bin/sh, -c, kube-proxy --v=2 --config=/var/lib/kube-proxy-config/config]
      env.NODE_NAME:
        - fieldRef: {fieldPath: spec.nodeName}
        - fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}
      containers.kube-proxy: [true]
      volumes.config: [true]
      volumes.kubeconfig: [true]
      volumes.lib-modules: [true]
      volumes.varlog: [true]
      volumes.xtables-lock: [true]
      resources:
        - requests: {cpu: 100m}
      tolerations:
        - [{operator: Exists}]
        - [{operator: Exists, effect: NoExecute}, {operator: Exists, effect: NoSchedule}]
      affinity:
        - nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchExpressions:
                    - {key: kubernetes.io/os, operator: In, values: [linux]}
                    - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
                    - {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate, auto]}
        - nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchExpressions:
                    - {key: kubernetes.io/os, operator: In, values: [linux]}
                    - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
                    - {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}
        - nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchExpressions:
                    - {key: beta.kubernetes.io/os, operator: In, values: [linux]}
                    - {key: beta.kubernetes.io/arch, operator: In, values: [amd64, arm64]}
                    - {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}
