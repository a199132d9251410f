# Kubernetes APIs that are gone or going, by group and version, then kind. Dates after 1.36 are upstream's schedules.
#
# `successors` are the later versions that EKS serves, oldest first, each with the release that first had it. Where
# upstream names no release for a deprecation, `deprecatedIn` is three before the removal, as its tooling assumes.
asOf: 2026-12-25
sources:
  - https://github.com/kubernetes/api, the generated prerelease lifecycles and deleted types at each tag
  - https://kubernetes.io/docs/reference/using-api/deprecation-guide/
  - https://github.com/hashicorp/terraform-provider-kubernetes, the client that each resource type calls

removals:
  admission.k8s.io/v1alpha1:
    AdmissionReview: {deprecatedIn: "1.6", removedIn: "1.9", successors: {admission.k8s.io/v1: "1.16"}}
  admission.k8s.io/v1beta1:
    AdmissionReview: {deprecatedIn: "1.19", removedIn: "1.22", successors: {admission.k8s.io/v1: "1.16"}}
  admissionregistration.k8s.io/v1alpha1:
    ExternalAdmissionHookConfiguration: {deprecatedIn: "1.6", removedIn: "1.9"}
    InitializerConfiguration: {deprecatedIn: "1.11", removedIn: "1.14"}
    MutatingAdmissionPolicy: {deprecatedIn: "1.35", removedIn: "1.38", successors: {admissionregistration.k8s.io/v1: "1.36"}}
    MutatingAdmissionPolicyBinding: {deprecatedIn: "1.35", removedIn: "1.38", successors: {admissionregistration.k8s.io/v1: "1.36"}}
    ValidatingAdmissionPolicy: {deprecatedIn: "1.29", removedIn: "1.32", successors: {admissionregistration.k8s.io/v1: "1.30"}}
    ValidatingAdmissionPolicyBinding: {deprecatedIn: "1.29", removedIn: "1.32", successors: {admissionregistration.k8s.io/v1: "1.30"}}
  admissionregistration.k8s.io/v1beta1:
    MutatingAdmissionPolicy: {deprecatedIn: "1.37", removedIn: "1.40", successors: {admissionregistration.k8s.io/v1: "1.36"}}
    MutatingAdmissionPolicyBinding: {deprecatedIn: "1.37", removedIn: "1.40", successors: {admissionregistration.k8s.io/v1: "1.36"}}
    MutatingWebhookConfiguration: {deprecatedIn: "1.16", removedIn: "1.22", successors: {admissionregistration.k8s.io/v1: "1.16"}}
    ValidatingAdmissionPolicy: {deprecatedIn: "1.31", removedIn: "1.34", successors: {admissionregistration.k8s.io/v1: "1.30"}}
    ValidatingAdmissionPolicyBinding: {deprecatedIn: "1.31", removedIn: "1.34", successors: {admissionregistration.k8s.io/v1: "1.30"}}
    ValidatingWebhookConfiguration: {deprecatedIn: "1.16", removedIn: "1.22", successors: {admissionregistration.k8s.io/v1: "1.16"}}
  apidiscovery.k8s.io/v2beta1:
    APIGroupDiscovery: {deprecatedIn: "1.32", removedIn: "1.35", successors: {apidiscovery.k8s.io/v2: "1.30"}}
  apiextensions.k8s.io/v1beta1:
    ConversionReview: {deprecatedIn: "1.16", removedIn: "1.22", successors: {apiextensions.k8s.io/v1: "1.16"}}
    CustomResourceDefinition: {deprecatedIn: "1.16", removedIn: "1.22", successors: {apiextensions.k8s.io/v1: "1.16"}}
  apiregistration.k8s.io/v1beta1:
    APIService: {deprecatedIn: "1.19", removedIn: "1.22", successors: {apiregistration.k8s.io/v1: "1.10"}}
  apps/v1beta1:
    ControllerRevision: {deprecatedIn: "1.8", removedIn: "1.16", successors: {apps/v1: "1.9"}}
    Deployment: {deprecatedIn: "1.8", removedIn: "1.16", successors: {apps/v1: "1.9"}}
    DeploymentRollback: {deprecatedIn: "1.8", removedIn: "1.16"}
    ReplicaSet: {deprecatedIn: "1.8", removedIn: "1.16", successors: {apps/v1: "1.9"}}
    Scale: {deprecatedIn: "1.8", removedIn: "1.16", successors: {autoscaling/v1: "1.2"}}
    StatefulSet: {deprecatedIn: "1.8", removedIn: "1.16", successors: {apps/v1: "1.9"}}
  apps/v1beta2:
    ControllerRevision: {deprecatedIn: "1.9", removedIn: "1.16", successors: {apps/v1: "1.9"}}
    DaemonSet: {deprecatedIn: "1.9", removedIn: "1.16", successors: {apps/v1: "1.9"}}
    Deployment: {deprecatedIn: "1.9", removedIn: "1.16", successors: {apps/v1: "1.9"}}
    ReplicaSet: {deprecatedIn: "1.9", removedIn: "1.16", successors: {apps/v1: "1.9"}}
    Scale: {deprecatedIn: "1.9", removedIn: "1.16", successors: {autoscaling/v1: "1.2"}}
    StatefulSet: {deprecatedIn: "1.9", removedIn: "1.16", successors: {apps/v1: "1.9"}}
  audit.k8s.io/v1alpha1:
    Event: {deprecatedIn: "1.21", removedIn: "1.24", successors: {audit.k8s.io/v1: "1.12"}}
    Policy: {deprecatedIn: "1.21", removedIn: "1.24", successors: {audit.k8s.io/v1: "1.12"}}
  audit.k8s.io/v1beta1:
    Event: {deprecatedIn: "1.21", removedIn: "1.24", successors: {audit.k8s.io/v1: "1.12"}}
    Policy: {deprecatedIn: "1.21", removedIn: "1.24", successors: {audit.k8s.io/v1: "1.12"}}
  auditregistration.k8s.io/v1alpha1:
    AuditSink: {deprecatedIn: "1.16", removedIn: "1.19"}
  authentication.k8s.io/v1alpha1:
    SelfSubjectReview: {deprecatedIn: "1.29", removedIn: "1.32", successors: {authentication.k8s.io/v1: "1.28"}}
  authentication.k8s.io/v1beta1:
    SelfSubjectReview: {deprecatedIn: "1.30", removedIn: "1.33", successors: {authentication.k8s.io/v1: "1.28"}}
    TokenReview: {deprecatedIn: "1.19", removedIn: "1.22", successors: {authentication.k8s.io/v1: "1.6"}}
  authorization.k8s.io/v1beta1:
    LocalSubjectAccessReview: {deprecatedIn: "1.19", removedIn: "1.22", successors: {authorization.k8s.io/v1: "1.6"}}
    SelfSubjectAccessReview: {deprecatedIn: "1.19", removedIn: "1.22", successors: {authorization.k8s.io/v1: "1.6"}}
    SelfSubjectRulesReview: {deprecatedIn: "1.19", removedIn: "1.22", successors: {authorization.k8s.io/v1: "1.8"}}
    SubjectAccessReview: {deprecatedIn: "1.19", removedIn: "1.22", successors: {authorization.k8s.io/v1: "1.6"}}
  autoscaling/v2beta1:
    HorizontalPodAutoscaler: {deprecatedIn: "1.22", removedIn: "1.25", successors: {autoscaling/v2beta2: "1.12", autoscaling/v2: "1.23"}}
  autoscaling/v2beta2:
    HorizontalPodAutoscaler: {deprecatedIn: "1.23", removedIn: "1.26", successors: {autoscaling/v2: "1.23"}}
  batch/v1beta1:
    CronJob: {deprecatedIn: "1.21", removedIn: "1.25", successors: {batch/v1: "1.21"}}
    JobTemplate: {deprecatedIn: "1.21", removedIn: "1.25"}
  batch/v2alpha1:
    CronJob: {deprecatedIn: "1.18", removedIn: "1.21", successors: {batch/v1beta1: "1.8", batch/v1: "1.21"}}
    JobTemplate: {deprecatedIn: "1.18", removedIn: "1.21"}
  certificates.k8s.io/v1alpha1:
    ClusterTrustBundle: {deprecatedIn: "1.34", removedIn: "1.37", successors: {certificates.k8s.io/v1: "1.37"}}
    PodCertificateRequest: {deprecatedIn: "1.32", removedIn: "1.35", successors: {certificates.k8s.io/v1: "1.37"}}
  certificates.k8s.io/v1beta1:
    CertificateSigningRequest: {deprecatedIn: "1.19", removedIn: "1.22", successors: {certificates.k8s.io/v1: "1.19"}}
    ClusterTrustBundle: {deprecatedIn: "1.37", removedIn: "1.40", successors: {certificates.k8s.io/v1: "1.37"}}
    PodCertificateRequest: {deprecatedIn: "1.37", removedIn: "1.40", successors: {certificates.k8s.io/v1: "1.37"}}
  coordination.k8s.io/v1alpha1:
    LeaseCandidate: {deprecatedIn: "1.29", removedIn: "1.32"}
  coordination.k8s.io/v1alpha2:
    LeaseCandidate: {deprecatedIn: "1.35", removedIn: "1.38"}
  coordination.k8s.io/v1beta1:
    Lease: {deprecatedIn: "1.19", removedIn: "1.22", successors: {coordination.k8s.io/v1: "1.14"}}
    LeaseCandidate: {deprecatedIn: "1.36", removedIn: "1.39"}
  discovery.k8s.io/v1alpha1:
    EndpointSlice: {deprecatedIn: "1.18", removedIn: "1.21", successors: {discovery.k8s.io/v1: "1.21"}}
  discovery.k8s.io/v1beta1:
    EndpointSlice: {deprecatedIn: "1.21", removedIn: "1.25", successors: {discovery.k8s.io/v1: "1.21"}}
  events.k8s.io/v1beta1:
    Event: {deprecatedIn: "1.22", removedIn: "1.25", successors: {events.k8s.io/v1: "1.19"}}
  extensions/v1beta1:
    DaemonSet: {deprecatedIn: "1.8", removedIn: "1.16", successors: {apps/v1: "1.9"}}
    Deployment: {deprecatedIn: "1.8", removedIn: "1.16", successors: {apps/v1: "1.9"}}
    DeploymentRollback: {deprecatedIn: "1.8", removedIn: "1.16"}
    Ingress: {deprecatedIn: "1.14", removedIn: "1.22", successors: {networking.k8s.io/v1beta1: "1.14", networking.k8s.io/v1: "1.19"}}
    NetworkPolicy: {deprecatedIn: "1.9", removedIn: "1.16", successors: {networking.k8s.io/v1: "1.8"}}
    PodSecurityPolicy: {deprecatedIn: "1.11", removedIn: "1.16", successors: {policy/v1beta1: "1.10"}}
    ReplicaSet: {deprecatedIn: "1.8", removedIn: "1.16", successors: {apps/v1: "1.9"}}
    ReplicationControllerDummy: {deprecatedIn: "1.15", removedIn: "1.18"}
    Scale: {deprecatedIn: "1.8", removedIn: "1.16", successors: {autoscaling/v1: "1.2"}}
    ThirdPartyResource: {deprecatedIn: "1.6", removedIn: "1.9"}
    ThirdPartyResourceData: {deprecatedIn: "1.6", removedIn: "1.9"}
  flowcontrol.apiserver.k8s.io/v1alpha1:
    FlowSchema: {deprecatedIn: "1.18", removedIn: "1.21", successors: {flowcontrol.apiserver.k8s.io/v1beta1: "1.20", flowcontrol.apiserver.k8s.io/v1beta2: "1.23", flowcontrol.apiserver.k8s.io/v1beta3: "1.26", flowcontrol.apiserver.k8s.io/v1: "1.29"}}
    PriorityLevelConfiguration: {deprecatedIn: "1.18", removedIn: "1.21", successors: {flowcontrol.apiserver.k8s.io/v1beta1: "1.20", flowcontrol.apiserver.k8s.io/v1beta2: "1.23", flowcontrol.apiserver.k8s.io/v1beta3: "1.26", flowcontrol.apiserver.k8s.io/v1: "1.29"}}
  flowcontrol.apiserver.k8s.io/v1beta1:
    FlowSchema: {deprecatedIn: "1.23", removedIn: "1.26", successors: {flowcontrol.apiserver.k8s.io/v1beta2: "1.23", flowcontrol.apiserver.k8s.io/v1beta3: "1.26", flowcontrol.apiserver.k8s.io/v1: "1.29"}}
    PriorityLevelConfiguration: {deprecatedIn: "1.23", removedIn: "1.26", successors: {flowcontrol.apiserver.k8s.io/v1beta2: "1.23", flowcontrol.apiserver.k8s.io/v1beta3: "1.26", flowcontrol.apiserver.k8s.io/v1: "1.29"}}
  flowcontrol.apiserver.k8s.io/v1beta2:
    FlowSchema: {deprecatedIn: "1.26", removedIn: "1.29", successors: {flowcontrol.apiserver.k8s.io/v1beta3: "1.26", flowcontrol.apiserver.k8s.io/v1: "1.29"}}
    PriorityLevelConfiguration: {deprecatedIn: "1.26", removedIn: "1.29", successors: {flowcontrol.apiserver.k8s.io/v1beta3: "1.26", flowcontrol.apiserver.k8s.io/v1: "1.29"}}
  flowcontrol.apiserver.k8s.io/v1beta3:
    FlowSchema: {deprecatedIn: "1.29", removedIn: "1.32", successors: {flowcontrol.apiserver.k8s.io/v1: "1.29"}}
    PriorityLevelConfiguration: {deprecatedIn: "1.29", removedIn: "1.32", successors: {flowcontrol.apiserver.k8s.io/v1: "1.29"}}
  networking.k8s.io/v1alpha1:
    ClusterCIDR: {deprecatedIn: "1.26", removedIn: "1.29"}
    IPAddress: {deprecatedIn: "1.30", removedIn: "1.33", successors: {networking.k8s.io/v1: "1.33"}}
    ServiceCIDR: {deprecatedIn: "1.30", removedIn: "1.33", successors: {networking.k8s.io/v1: "1.33"}}
  networking.k8s.io/v1beta1:
    IPAddress: {deprecatedIn: "1.34", removedIn: "1.37", successors: {networking.k8s.io/v1: "1.33"}}
    Ingress: {deprecatedIn: "1.19", removedIn: "1.22", successors: {networking.k8s.io/v1: "1.19"}}
    IngressClass: {deprecatedIn: "1.19", removedIn: "1.22", successors: {networking.k8s.io/v1: "1.19"}}
    ServiceCIDR: {deprecatedIn: "1.34", removedIn: "1.37", successors: {networking.k8s.io/v1: "1.33"}}
  node.k8s.io/v1beta1:
    RuntimeClass: {deprecatedIn: "1.22", removedIn: "1.25", successors: {node.k8s.io/v1: "1.20"}}
  policy/v1beta1:
    Eviction: {deprecatedIn: "1.21", removedIn: "1.25", successors: {policy/v1: "1.22"}}
    PodDisruptionBudget: {deprecatedIn: "1.21", removedIn: "1.25", successors: {policy/v1: "1.21"}}
    PodSecurityPolicy: {deprecatedIn: "1.21", removedIn: "1.25"}
  rbac.authorization.k8s.io/v1alpha1:
    ClusterRole: {deprecatedIn: "1.20", removedIn: "1.23", successors: {rbac.authorization.k8s.io/v1: "1.8"}}
    ClusterRoleBinding: {deprecatedIn: "1.20", removedIn: "1.23", successors: {rbac.authorization.k8s.io/v1: "1.8"}}
    Role: {deprecatedIn: "1.20", removedIn: "1.23", successors: {rbac.authorization.k8s.io/v1: "1.8"}}
    RoleBinding: {deprecatedIn: "1.20", removedIn: "1.23", successors: {rbac.authorization.k8s.io/v1: "1.8"}}
  rbac.authorization.k8s.io/v1beta1:
    ClusterRole: {deprecatedIn: "1.17", removedIn: "1.22", successors: {rbac.authorization.k8s.io/v1: "1.8"}}
    ClusterRoleBinding: {deprecatedIn: "1.17", removedIn: "1.22", successors: {rbac.authorization.k8s.io/v1: "1.8"}}
    Role: {deprecatedIn: "1.17", removedIn: "1.22", successors: {rbac.authorization.k8s.io/v1: "1.8"}}
    RoleBinding: {deprecatedIn: "1.17", removedIn: "1.22", successors: {rbac.authorization.k8s.io/v1: "1.8"}}
  resource.k8s.io/v1alpha1:
    PodScheduling: {deprecatedIn: "1.24", removedIn: "1.27"}
    ResourceClaim: {deprecatedIn: "1.24", removedIn: "1.27", successors: {resource.k8s.io/v1beta1: "1.33", resource.k8s.io/v1: "1.34"}}
    ResourceClaimTemplate: {deprecatedIn: "1.24", removedIn: "1.27", successors: {resource.k8s.io/v1beta1: "1.33", resource.k8s.io/v1: "1.34"}}
    ResourceClass: {deprecatedIn: "1.24", removedIn: "1.27"}
  resource.k8s.io/v1alpha2:
    PodSchedulingContext: {deprecatedIn: "1.28", removedIn: "1.31"}
    ResourceClaim: {deprecatedIn: "1.28", removedIn: "1.31", successors: {resource.k8s.io/v1beta1: "1.33", resource.k8s.io/v1: "1.34"}}
    ResourceClaimParameters: {deprecatedIn: "1.28", removedIn: "1.31"}
    ResourceClaimTemplate: {deprecatedIn: "1.28", removedIn: "1.31", successors: {resource.k8s.io/v1beta1: "1.33", resource.k8s.io/v1: "1.34"}}
    ResourceClass: {deprecatedIn: "1.28", removedIn: "1.31"}
    ResourceClassParameters: {deprecatedIn: "1.28", removedIn: "1.31"}
    ResourceSlice: {deprecatedIn: "1.28", removedIn: "1.31", successors: {resource.k8s.io/v1beta1: "1.33", resource.k8s.io/v1: "1.34"}}
  resource.k8s.io/v1alpha3:
    DeviceClass: {deprecatedIn: "1.31", removedIn: "1.34", successors: {resource.k8s.io/v1beta1: "1.33", resource.k8s.io/v1: "1.34"}}
    DeviceTaintRule: {deprecatedIn: "1.36", removedIn: "1.39"}
    PodSchedulingContext: {deprecatedIn: "1.29", removedIn: "1.32"}
    ResourceClaim: {deprecatedIn: "1.31", removedIn: "1.34", successors: {resource.k8s.io/v1beta1: "1.33", resource.k8s.io/v1: "1.34"}}
    ResourceClaimTemplate: {deprecatedIn: "1.31", removedIn: "1.34", successors: {resource.k8s.io/v1beta1: "1.33", resource.k8s.io/v1: "1.34"}}
    ResourcePoolStatusRequest: {deprecatedIn: "1.39", removedIn: "1.42"}
    ResourceSlice: {deprecatedIn: "1.31", removedIn: "1.34", successors: {resource.k8s.io/v1beta1: "1.33", resource.k8s.io/v1: "1.34"}}
  resource.k8s.io/v1beta1:
    DeviceClass: {deprecatedIn: "1.35", removedIn: "1.38", successors: {resource.k8s.io/v1: "1.34"}}
    ResourceClaim: {deprecatedIn: "1.35", removedIn: "1.38", successors: {resource.k8s.io/v1: "1.34"}}
    ResourceClaimTemplate: {deprecatedIn: "1.35", removedIn: "1.38", successors: {resource.k8s.io/v1: "1.34"}}
    ResourceSlice: {deprecatedIn: "1.35", removedIn: "1.38", successors: {resource.k8s.io/v1: "1.34"}}
  resource.k8s.io/v1beta2:
    DeviceClass: {deprecatedIn: "1.36", removedIn: "1.39", successors: {resource.k8s.io/v1beta1: "1.33", resource.k8s.io/v1: "1.34"}}
    DeviceTaintRule: {deprecatedIn: "1.39", removedIn: "1.42"}
    ResourceClaim: {deprecatedIn: "1.36", removedIn: "1.39", successors: {resource.k8s.io/v1beta1: "1.33", resource.k8s.io/v1: "1.34"}}
    ResourceClaimTemplate: {deprecatedIn: "1.36", removedIn: "1.39", successors: {resource.k8s.io/v1beta1: "1.33", resource.k8s.io/v1: "1.34"}}
    ResourceSlice: {deprecatedIn: "1.36", removedIn: "1.39", successors: {resource.k8s.io/v1beta1: "1.33", resource.k8s.io/v1: "1.34"}}
  scheduling.k8s.io/v1alpha1:
    PriorityClass: {deprecatedIn: "1.20", removedIn: "1.23", successors: {scheduling.k8s.io/v1: "1.14"}}
    Workload: {deprecatedIn: "1.33", removedIn: "1.36"}
  scheduling.k8s.io/v1beta1:
    PriorityClass: {deprecatedIn: "1.14", removedIn: "1.22", successors: {scheduling.k8s.io/v1: "1.14"}}
  settings.k8s.io/v1alpha1:
    PodPreset: {deprecatedIn: "1.17", removedIn: "1.20"}
  storage.k8s.io/v1alpha1:
    CSIStorageCapacity: {deprecatedIn: "1.21", removedIn: "1.24", successors: {storage.k8s.io/v1: "1.24"}}
    VolumeAttachment: {deprecatedIn: "1.21", removedIn: "1.24", successors: {storage.k8s.io/v1: "1.13"}}
    VolumeAttributesClass: {deprecatedIn: "1.32", removedIn: "1.35", successors: {storage.k8s.io/v1beta1: "1.31", storage.k8s.io/v1: "1.34"}}
  storage.k8s.io/v1beta1:
    CSIDriver: {deprecatedIn: "1.19", removedIn: "1.22", successors: {storage.k8s.io/v1: "1.18"}}
    CSINode: {deprecatedIn: "1.17", removedIn: "1.22", successors: {storage.k8s.io/v1: "1.17"}}
    CSIStorageCapacity: {deprecatedIn: "1.24", removedIn: "1.27", successors: {storage.k8s.io/v1: "1.24"}}
    StorageClass: {deprecatedIn: "1.19", removedIn: "1.22", successors: {storage.k8s.io/v1: "1.6"}}
    VolumeAttachment: {deprecatedIn: "1.19", removedIn: "1.22", successors: {storage.k8s.io/v1: "1.13"}}
    VolumeAttributesClass: {deprecatedIn: "1.34", removedIn: "1.37", successors: {storage.k8s.io/v1: "1.34"}}
  storagemigration.k8s.io/v1alpha1:
    StorageVersionMigration: {deprecatedIn: "1.32", removedIn: "1.35", successors: {storagemigration.k8s.io/v1: "1.37"}}
  storagemigration.k8s.io/v1beta1:
    StorageVersionMigration: {deprecatedIn: "1.37", removedIn: "1.40", successors: {storagemigration.k8s.io/v1: "1.37"}}

# What it takes to move to a successor. The first entry that fits counts. Without `from` or `to`, any version fits.
conversions:
  - kinds: [APIService, CSIDriver, CSINode, CSIStorageCapacity, ClusterRole, ClusterRoleBinding, ControllerRevision, CronJob,
            FlowSchema, IngressClass, Lease, NetworkPolicy, PriorityClass, Role, RoleBinding, RuntimeClass, StorageClass,
            TokenReview, VolumeAttachment]
    from: [apiregistration.k8s.io/v1beta1, apps/v1beta1, apps/v1beta2, authentication.k8s.io/v1beta1, batch/v1beta1,
           coordination.k8s.io/v1beta1, extensions/v1beta1, flowcontrol.apiserver.k8s.io/v1beta1,
           flowcontrol.apiserver.k8s.io/v1beta2, flowcontrol.apiserver.k8s.io/v1beta3, networking.k8s.io/v1beta1,
           node.k8s.io/v1beta1, rbac.authorization.k8s.io/v1beta1, scheduling.k8s.io/v1beta1, storage.k8s.io/v1beta1]
    effort: rename
  - kinds: [IPAddress, ServiceCIDR, ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding, VolumeAttributesClass]
    from: [admissionregistration.k8s.io/v1beta1, networking.k8s.io/v1beta1, storage.k8s.io/v1beta1]
    effort: rename
  - {kinds: [HorizontalPodAutoscaler], from: [autoscaling/v2beta2], effort: rename}
  - kinds: [HorizontalPodAutoscaler]
    effort: fields
    fields: >-
      In each metric, targetAverageUtilization, targetAverageValue and targetValue become target.averageUtilization,
      target.averageValue and target.value, with a target.type. metricName becomes metric.name, and the old target of an
      Object metric becomes describedObject.
  - kinds: [PodDisruptionBudget]
    effort: rename-unless-selector-is-empty
    fields: An empty selector matched no pod, and now matches every pod in the namespace. Leave it out to match none.
  - {kinds: [Ingress], to: [networking.k8s.io/v1beta1], effort: rename}
  - kinds: [Ingress]
    effort: fields
    fields: >-
      spec.backend becomes spec.defaultBackend, serviceName becomes service.name, and servicePort becomes
      service.port.number or service.port.name. Each path needs a pathType; ImplementationSpecific behaves as before.
  - {kinds: [DaemonSet, Deployment, ReplicaSet, StatefulSet], from: [apps/v1beta2], effort: rename}
  - kinds: [Deployment]
    effort: fields
    fields: >-
      spec.selector is required; if it is missing, use all of the template's labels. rollbackTo is gone, and the defaults
      of maxSurge, maxUnavailable, progressDeadlineSeconds and revisionHistoryLimit may differ.
  - kinds: [DaemonSet, StatefulSet]
    effort: fields
    fields: >-
      spec.selector is required; if it is missing, use all of the template's labels. The default updateStrategy changes
      from OnDelete to RollingUpdate.
  - kinds: [ReplicaSet]
    effort: fields
    fields: spec.selector is required; if it is missing, use all of the template's labels.
  - kinds: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
    effort: fields
    fields: >-
      Each webhook needs a unique name, admissionReviewVersions, and a sideEffects of None or NoneOnDryRun. The default
      failurePolicy changes from Ignore to Fail, and those of matchPolicy and timeoutSeconds change too.
  - kinds: [CustomResourceDefinition]
    effort: fields
    fields: >-
      version becomes versions, and validation (as schema), subresources and additionalPrinterColumns move into each
      version. A structural schema and a scope are required, and unknown fields are now pruned.
  - kinds: [PriorityLevelConfiguration]
    to: [flowcontrol.apiserver.k8s.io/v1beta2]
    effort: rename
  - kinds: [PriorityLevelConfiguration]
    from: [flowcontrol.apiserver.k8s.io/v1beta3]
    effort: fields
    fields: A nominalConcurrencyShares of 0 meant 30, and now means 0.
  - kinds: [PriorityLevelConfiguration]
    effort: fields
    fields: assuredConcurrencyShares becomes nominalConcurrencyShares, where 0 no longer means 30 in v1.
  - kinds: [CertificateSigningRequest]
    effort: fields
    fields: spec.signerName and spec.usages are required.
  - kinds: [EndpointSlice]
    effort: fields
    fields: An endpoint's topology is replaced by nodeName and zone.
  - kinds: [Event]
    from: [events.k8s.io/v1beta1]
    effort: fields
    fields: eventTime, action, reason, reportingController and reportingInstance are required.
  - kinds: [LocalSubjectAccessReview, SubjectAccessReview]
    effort: fields
    fields: spec.group becomes spec.groups.

# Resource types of Terraform's Kubernetes provider that call a removed API.
terraformTypes:
  kubernetes_certificate_signing_request: {apiVersion: certificates.k8s.io/v1beta1, kind: CertificateSigningRequest, successor: kubernetes_certificate_signing_request_v1}
  kubernetes_cron_job: {apiVersion: batch/v1beta1, kind: CronJob, successor: kubernetes_cron_job_v1}
  kubernetes_csi_driver: {apiVersion: storage.k8s.io/v1beta1, kind: CSIDriver, successor: kubernetes_csi_driver_v1}
  kubernetes_horizontal_pod_autoscaler: {apiVersion: autoscaling/v2beta2, kind: HorizontalPodAutoscaler, onlyWith: [metric, behavior], successor: kubernetes_horizontal_pod_autoscaler_v2}
  kubernetes_horizontal_pod_autoscaler_v2beta2: {apiVersion: autoscaling/v2beta2, kind: HorizontalPodAutoscaler, successor: kubernetes_horizontal_pod_autoscaler_v2}
  kubernetes_ingress: {apiVersion: extensions/v1beta1, kind: Ingress, successor: kubernetes_ingress_v1}
  kubernetes_pod_disruption_budget: {apiVersion: policy/v1beta1, kind: PodDisruptionBudget, successor: kubernetes_pod_disruption_budget_v1}
  kubernetes_pod_security_policy: {apiVersion: policy/v1beta1, kind: PodSecurityPolicy}
  kubernetes_pod_security_policy_v1beta1: {apiVersion: policy/v1beta1, kind: PodSecurityPolicy}

# A Helm release's namespace is not theirs.
clusterScoped:
  - APIService
  - AWSNodeTemplate
  - AuditSink
  - CSIDriver
  - CSINode
  - CertificateSigningRequest
  - ClusterCIDR
  - ClusterExternalSecret
  - ClusterIssuer
  - ClusterRole
  - ClusterRoleBinding
  - ClusterSecretStore
  - ClusterTrustBundle
  - CustomResourceDefinition
  - DeviceClass
  - DeviceTaintRule
  - EC2NodeClass
  - FlowSchema
  - IPAddress
  - IngressClass
  - InitializerConfiguration
  - MutatingAdmissionPolicy
  - MutatingAdmissionPolicyBinding
  - MutatingWebhookConfiguration
  - NodeClaim
  - NodePool
  - PodSecurityPolicy
  - PriorityClass
  - PriorityLevelConfiguration
  - Provisioner
  - ResourceClass
  - ResourceSlice
  - RuntimeClass
  - ServiceCIDR
  - StorageClass
  - StorageVersionMigration
  - ValidatingAdmissionPolicy
  - ValidatingAdmissionPolicyBinding
  - ValidatingWebhookConfiguration
  - VolumeAttachment
  - VolumeAttributesClass
