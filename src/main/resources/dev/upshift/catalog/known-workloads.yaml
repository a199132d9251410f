# What a restart costs well-known software.
#
# A pod belongs to an entry if it runs one of its `images`, or has all of its `labels`. An image is the end of a
# repository's name, which mirrors keep; with a leading "*" it may start in the middle of a word.
#
# `background` software serves no user traffic: it elects a leader or catches up after a restart, so a lone replica is a
# note. `scratchVolumes` are regular expressions for emptyDir volumes that hold no data. Upshift's own drain deletes
# those without an explicit flag.
asOf: 2026-12-26
sources:
  - the pods that each project's Helm chart or operator creates with its default values

# In any pod: the volumes of injected proxies and of CSI sidecars.
scratchVolumes: (istio|linkerd)-.*|(workload|credential)-(socket|certs)|socket-dir|plugin-dir

# Names that only suggest scratch space. Such a volume is a note, and Upshift's own drain still needs the flag for it.
likelyScratchVolumes: >-
  (?i)(.*[-_])?(te?mp(dir|fs)?|scratch|caches?|d?shm|run|pids?|sock(et)?s?|logs?|certs?|tls|conf(ig)?s?|plugins?|bin|empty-?dir)([-_](dir|vol|volume|out|\d+))*|te?mp[-_].*

workloads:
  argo-cd:
    images: [argoproj/argocd]
    labels: {app.kubernetes.io/part-of: argocd}
    background: true
    scratchVolumes: argocd-home|.*tmp|gpg-keyring|static-files|dexconfig|helm-working-dir|plugins|plugins-home|var-files
  argo-rollouts:
    images: [argoproj/argo-rollouts]
    background: true
    scratchVolumes: plugin-bin|tmp
  argo-workflows:
    images: [argoproj/workflow-controller]
    background: true
  actions-runner:
    labels: {actions-ephemeral-runner: "*"}
    scratchVolumes: work|dind-sock|dind-externals
  aws-controllers:
    images: [aws-load-balancer-controller, aws-ebs-csi-driver, aws-efs-csi-driver, aws-node-termination-handler]
    background: true
    scratchVolumes: probe-dir
  autoscalers:
    images: [karpenter/controller, cluster-autoscaler, vpa-recommender, vpa-updater, vpa-admission-controller, descheduler]
    background: true
  cert-manager:
    images: [cert-manager-controller, cert-manager-cainjector, cert-manager-webhook, trust-manager]
    background: true
  cloudnative-pg:
    images: [cloudnative-pg/cloudnative-pg]
    background: true
    scratchVolumes: scratch-data
  cloudnative-pg-instance:
    labels: {cnpg.io/cluster: "*"}
    scratchVolumes: scratch-data|shm
  crossplane:
    images: [crossplane/crossplane]
    background: true
    scratchVolumes: package-cache
  external-dns:
    images: [external-dns]
    background: true
  external-secrets:
    images: [external-secrets/external-secrets]
    background: true
  flux:
    images:
      - fluxcd/source-controller
      - fluxcd/kustomize-controller
      - fluxcd/helm-controller
      - fluxcd/notification-controller
      - fluxcd/image-reflector-controller
      - fluxcd/image-automation-controller
    background: true
    # The source controller fetches its artifacts again.
    scratchVolumes: data|temp|tmp
  gatekeeper:
    images: [openpolicyagent/gatekeeper]
    background: true
    scratchVolumes: tmp-volume
  istiod:
    images: [pilot]
    scratchVolumes: local-certs
  keda:
    images: [kedacore/keda, keda-admission-webhooks, keda-metrics-apiserver]
    background: true
  kyverno:
    images: [kyverno/kyverno, kyverno/background-controller, kyverno/cleanup-controller, kyverno/reports-controller]
    background: true
    scratchVolumes: sigstore
  metrics:
    images: [metrics-server, kube-state-metrics, prometheus-adapter]
    background: true
    scratchVolumes: tmp|tmp-dir
  operators:
    images: ["*-operator", strimzi/operator, gha-runner-scale-set-controller, snapshot-controller, reloader, sealed-secrets-controller]
    background: true
  prometheus:
    images: [prometheus-config-reloader]
    scratchVolumes: config-out
  strimzi:
    labels: {strimzi.io/kind: "*"}
    scratchVolumes: strimzi-.*tmp|rack-volume|ready-files
  velero:
    images: [velero/velero]
    background: true
    scratchVolumes: plugins|scratch
  zalando-postgres:
    labels: {application: spilo}
    scratchVolumes: dshm
