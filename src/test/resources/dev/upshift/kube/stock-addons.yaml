# The default add-ons of a new EKS cluster, cut down to one setting of each kind, by the path that serves each object.
/apis/apps/v1/namespaces/kube-system/daemonsets/aws-node:
  metadata:
    name: aws-node
    namespace: kube-system
    labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: aws-vpc-cni}
  spec:
    template:
      metadata:
        annotations: {kubectl.kubernetes.io/restartedAt: "2026-01-05T10:00:00Z"}
      spec:
        serviceAccountName: aws-node
        tolerations: [{operator: Exists}]
        initContainers:
          - name: aws-vpc-cni-init
            env: [{name: DISABLE_TCP_EARLY_DEMUX, value: "false"}, {name: ENABLE_IPv6, value: "false"}]
        containers:
          - name: aws-eks-nodeagent
            image: registry.example/amazon/aws-network-policy-agent:v1.1.6-eksbuild.1
          - name: aws-node
            image: registry.example/amazon-k8s-cni:v1.19.2-eksbuild.1
            resources: {requests: {cpu: 25m}}
            env:
              - {name: CLUSTER_NAME, value: shop}
              - {name: WARM_ENI_TARGET, value: "1"}
              - {name: MY_NODE_NAME, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}
        volumes: [{name: cni-bin-dir}, {name: xtables-lock}]
/api/v1/namespaces/kube-system/configmaps/amazon-vpc-cni:
  metadata: {name: amazon-vpc-cni}
  data:
    branch-eni-cooldown: "60"
    enable-network-policy-controller: "false"
    enable-windows-ipam: "false"
    enable-windows-prefix-delegation: "false"
    minimum-ip-target: "3"
    warm-ip-target: "1"
    warm-prefix-target: "0"

/apis/apps/v1/namespaces/kube-system/deployments/coredns:
  metadata: {name: coredns, namespace: kube-system}
  spec:
    replicas: 2
    template:
      spec:
        containers:
          - name: coredns
            image: registry.example/eks/coredns:v1.11.4-eksbuild.2
            args: [-conf, /etc/coredns/Corefile]
            resources: {limits: {memory: 170Mi}, requests: {cpu: 100m, memory: 70Mi}}
        volumes: [{name: config-volume}]
/api/v1/namespaces/kube-system/configmaps/coredns:
  metadata: {name: coredns}
  data:
    Corefile: |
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

/apis/apps/v1/namespaces/kube-system/daemonsets/kube-proxy:
  metadata: {name: kube-proxy, namespace: kube-system}
  spec:
    template:
      spec:
        containers:
          - name: kube-proxy
            image: registry.example/eks/kube-proxy:v1.32.0-minimal-eksbuild.2
            command: [kube-proxy, --v=2, --config=/var/lib/kube-proxy-config/config, "--hostname-override=$(NODE_NAME)"]
/api/v1/namespaces/kube-system/configmaps/kube-proxy-config:
  metadata: {name: kube-proxy-config}
  data:
    config: |
      apiVersion: kubeproxy.config.k8s.io/v1alpha1
      kind: KubeProxyConfiguration
      clusterCIDR: ""
      conntrack: {maxPerCore: 32768, tcpCloseWaitTimeout: 1h0m0s}
      iptables: {masqueradeAll: false, minSyncPeriod: 0s}
      ipvs: {excludeCIDRs: null, scheduler: ""}
      metricsBindAddress: 0.0.0.0:10249
      mode: "iptables"
      nodePortAddresses: null
