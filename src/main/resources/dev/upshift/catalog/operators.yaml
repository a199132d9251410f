# What operators do when a node with their pods is drained, and which pods run one piece of work to its end.
#
# A pod belongs to the first entry whose `labels` it has all of ("*" matches any value) and whose `exceptLabels` it has
# none of. The pods of a namespace that share the value of `groupLabel` are one database or cluster. `how` says what
# happens in a drain, and `fix` what to do about a PodDisruptionBudget (PDB) that the operator will not lift. `drain` is
# one of:
#
#   switchover    after a cordon, the operator promotes a Ready replica on a schedulable node. `roles` tells the pods
#                 apart. With `restartsOnCordon`, it also restarts a replica, or a lone instance, to get it off the node.
#   on-cordon     after a cordon, the operator deletes the PDB
#   on-eviction   the eviction is refused, and makes the operator move the pod. With `needsImage`, only while a pod of
#                 the cluster runs that image.
#   when-healthy  the PDB allows an eviction while the application is healthy. It never does if only one of several
#                 pods has one of the `vitalLabels` set to "true".
#   never         nothing lifts the PDB
#   finishes      the pod runs one job, which is lost if the pod is evicted
asOf: 2026-12-26
sources:
  - https://github.com/cloudnative-pg/cloudnative-pg, replicas.go and kubernetes_upgrade.md
  - https://github.com/zalando/postgres-operator, pkg/controller/node.go
  - https://github.com/strimzi/drain-cleaner, ValidatingWebhook.java
  - https://github.com/elastic/cloud-on-k8s, elasticsearch/pdb
  - https://github.com/rook/rook, ceph-managed-disruptionbudgets.md
  - https://github.com/longhorn/longhorn-manager, instance_manager_controller.go
  - https://github.com/kubevirt/kubevirt, pod-eviction-admitter.go
  - https://github.com/hashicorp/vault-helm
  - https://github.com/actions/actions-runner-controller

operators:
  cloudnative-pg:
    title: CloudNativePG
    labels: {cnpg.io/cluster: "*", cnpg.io/instanceRole: "*"}
    groupLabel: cnpg.io/cluster
    drain: switchover
    roles: {label: cnpg.io/instanceRole, primary: primary, replica: replica}
    how: When the node is cordoned, CloudNativePG does a switchover to a Ready replica on a schedulable node.
    fix: >-
      Set spec.instances to 2 or more in the Cluster, so that it can switch over. If the database may be down while
      its pod moves, set spec.enablePDB to false instead.

  zalando-postgres:
    title: Zalando's Postgres operator
    labels: {application: spilo}
    groupLabel: cluster-name
    drain: switchover
    roles: {label: spilo-role, primary: master, replica: replica}
    restartsOnCordon: true
    how: >-
      When the node is cordoned, the operator does a switchover, or restarts a lone instance. It does nothing while
      the node has its node_readiness_label.
    fix: Set numberOfInstances to 2 or more, so that it can switch over.

  strimzi:
    title: Strimzi
    labels: {strimzi.io/kind: Kafka}
    groupLabel: strimzi.io/cluster
    drain: on-eviction
    needsImage: strimzi/drain-cleaner
    exceptLabels: {app.kubernetes.io/name: [entity-operator, cruise-control, kafka-exporter]}
    how: Drain Cleaner refuses the eviction, and Strimzi restarts the pod on another node at its next reconciliation.
    fix: >-
      Install Strimzi's Drain Cleaner, or set template.podDisruptionBudget.maxUnavailable to 1 in the Kafka resource.

  elasticsearch:
    title: ECK
    labels: {elasticsearch.k8s.elastic.co/cluster-name: "*"}
    groupLabel: elasticsearch.k8s.elastic.co/cluster-name
    drain: when-healthy
    vitalLabels:
      - elasticsearch.k8s.elastic.co/node-master
      - elasticsearch.k8s.elastic.co/node-data
      - elasticsearch.k8s.elastic.co/node-ingest
    how: ECK allows one eviction at a time, and only while the Elasticsearch cluster is green.
    fix: >-
      Give the Elasticsearch cluster three master nodes and at least two data and ingest nodes. If it may be down
      while a pod moves, set spec.podDisruptionBudget to {} instead.

  rook:
    title: Rook
    labels: {app: rook-ceph-osd}
    drain: when-healthy
    how: While an OSD is down, Rook allows no eviction in the other failure domains until Ceph is clean.
    fix: Bring every OSD up, and wait until `ceph status` shows all placement groups clean.

  longhorn:
    title: Longhorn
    labels: {longhorn.io/component: instance-manager}
    drain: on-cordon
    how: >-
      When the node is cordoned, Longhorn deletes the PDB once the node's volumes are detached and each has a healthy
      replica elsewhere.
    fix: Give every volume a healthy replica on another node. A forced drain can destroy the last copy.

  kubevirt:
    title: KubeVirt
    labels: {kubevirt.io: virt-launcher}
    groupLabel: kubevirt.io/created-by
    drain: on-eviction
    how: >-
      With evictionStrategy LiveMigrate, the eviction starts a migration and is refused until that ends. A virtual
      machine that cannot migrate holds the node.
    fix: Stop the virtual machine, or set its evictionStrategy to LiveMigrateIfPossible.

  vault:
    title: Vault
    labels: {app.kubernetes.io/name: vault, component: server}
    groupLabel: app.kubernetes.io/instance
    drain: never
    how: Without auto-unseal, a Vault pod that has moved is not Ready until someone unseals it.
    fix: Set server.ha.replicas to 3 or more, so that one pod can move while the others keep the quorum.

  actions-runner-controller:
    title: GitHub Actions
    labels: {actions-ephemeral-runner: "*"}
    drain: finishes
    how: A runner that is evicted loses its job.
    fix: Upgrade when no workflow runs, or set maxRunners to 0 for the upgrade.

  gitlab-runner:
    title: GitLab Runner
    labels: {job.runner.gitlab.com/pod: "*"}
    drain: finishes
    how: A build pod that is evicted fails its job.
    fix: Pause the runner for the upgrade, and let its jobs finish.

  jenkins:
    title: Jenkins
    labels: {jenkins/label: "*"}
    drain: finishes
    how: An agent that is evicted fails its build.
    fix: Put Jenkins into quiet mode for the upgrade, and let its builds finish.

  argo-workflows:
    title: Argo Workflows
    labels: {workflows.argoproj.io/workflow: "*"}
    drain: finishes
    how: A step that is evicted fails, unless it has a retryStrategy.
    fix: Let the workflow finish first, or give it a retryStrategy.

  tekton:
    title: Tekton
    labels: {tekton.dev/taskRun: "*"}
    drain: finishes
    how: A TaskRun whose pod is evicted fails.
    fix: Let the pipeline finish first, or give its tasks retries.
