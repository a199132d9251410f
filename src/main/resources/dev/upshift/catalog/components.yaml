# Which Kubernetes versions each release of a component supports. Most ranges are what the project tests, not where it
# stops working, so only a `strict` component blocks. A release that is not listed is unknown, not incompatible.
#
# A key such as "1.6" covers its patches, up to the next key of that minor. `charts` are Helm chart names, and `images`
# the ends of repository names, which mirrors keep. `oldApis` are the component's own, with the release that drops each.
asOf: 2026-12-25
sources:
  - each project's own compatibility page or matrix, as of August 2026
  - https://endoflife.date, for older releases of Istio and Kyverno
  - second-hand reports, for Calico and for Cilium other than 1.18

components:
  karpenter:
    title: Karpenter
    charts: [karpenter]
    images: [karpenter/controller]
    strict: true
    oldApis:
      karpenter.sh/v1alpha5: {removedIn: "0.33", replacement: karpenter.sh/v1}
      karpenter.k8s.aws/v1alpha1: {removedIn: "0.33", replacement: karpenter.k8s.aws/v1}
      karpenter.sh/v1beta1: {removedIn: "1.1", replacement: karpenter.sh/v1}
      karpenter.k8s.aws/v1beta1: {removedIn: "1.1", replacement: karpenter.k8s.aws/v1}
    releases:
      "0.34": {min: "1.23", max: "1.29"}
      "0.35": {min: "1.23", max: "1.29"}
      "0.36": {min: "1.23", max: "1.29"}
      "0.37": {min: "1.23", max: "1.30"}
      "1.0": {min: "1.25", max: "1.30"}
      "1.0.5": {min: "1.25", max: "1.31"}
      "1.1": {min: "1.25", max: "1.31"}
      "1.2": {min: "1.25", max: "1.32"}
      "1.3": {min: "1.25", max: "1.32"}
      "1.4": {min: "1.25", max: "1.32"}
      "1.5": {min: "1.26", max: "1.33"}
      "1.6": {min: "1.26", max: "1.33"}
      "1.6.6": {min: "1.26", max: "1.34"}
      "1.7": {min: "1.26", max: "1.33"}
      "1.7.4": {min: "1.26", max: "1.34"}
      "1.8": {min: "1.26", max: "1.34"}
      "1.9": {min: "1.26", max: "1.35"}
      "1.10": {min: "1.26", max: "1.35"}
      "1.11": {min: "1.26", max: "1.35"}
      "1.12": {min: "1.26", max: "1.35"}
      "1.13": {min: "1.26", max: "1.36"}
      "1.14": {min: "1.26", max: "1.36"}
      "1.15": {min: "1.31", max: "1.37"}

  aws-load-balancer-controller:
    title: AWS Load Balancer Controller
    charts: [aws-load-balancer-controller]
    images: [aws-load-balancer-controller, aws-alb-ingress-controller]
    releases:
      "2.0": {min: "1.15", max: "1.21"}
      "2.1": {min: "1.15", max: "1.21"}
      "2.2": {min: "1.16", max: "1.21"}
      "2.3": {min: "1.16", max: "1.21"}
      "2.4": {min: "1.19"}
      "2.5": {min: "1.22"}
      "2.6": {min: "1.22"}
      "2.7": {min: "1.22"}
      "2.8": {min: "1.22"}
      "2.9": {min: "1.22"}
      "2.10": {min: "1.22"}
      "2.11": {min: "1.22"}
      "2.12": {min: "1.22"}
      "2.13": {min: "1.22"}
      "2.14": {min: "1.22"}
      "2.15": {min: "1.22"}
      "2.16": {min: "1.22"}
      "2.17": {min: "1.22"}
      "3.0": {min: "1.22"}
      "3.1": {min: "1.22"}
      "3.2": {min: "1.22"}
      "3.3": {min: "1.22"}
      "3.4": {min: "1.22"}
      "3.5": {min: "1.22"}
      "3.6": {min: "1.22"}

  istio:
    title: Istio
    charts: [istiod]
    images: [istio/pilot, istio-release/pilot]
    releases:
      "1.20": {min: "1.25", max: "1.29"}
      "1.21": {min: "1.26", max: "1.29"}
      "1.22": {min: "1.27", max: "1.30"}
      "1.23": {min: "1.27", max: "1.30"}
      "1.24": {min: "1.28", max: "1.31"}
      "1.25": {min: "1.29", max: "1.32"}
      "1.26": {min: "1.29", max: "1.33"}
      "1.27": {min: "1.29", max: "1.33"}
      "1.28": {min: "1.30", max: "1.34"}
      "1.29": {min: "1.31", max: "1.35"}
      "1.30": {min: "1.32", max: "1.36"}
      "1.31": {min: "1.32", max: "1.36"}

  cert-manager:
    title: cert-manager
    charts: [cert-manager]
    images: [cert-manager-controller]
    oldApis:
      certmanager.k8s.io/v1alpha1: {removedIn: "0.11", replacement: cert-manager.io/v1}
      cert-manager.io/v1alpha2: {removedIn: "1.6", replacement: cert-manager.io/v1}
      cert-manager.io/v1alpha3: {removedIn: "1.6", replacement: cert-manager.io/v1}
      cert-manager.io/v1beta1: {removedIn: "1.6", replacement: cert-manager.io/v1}
      acme.cert-manager.io/v1alpha2: {removedIn: "1.6", replacement: acme.cert-manager.io/v1}
      acme.cert-manager.io/v1alpha3: {removedIn: "1.6", replacement: acme.cert-manager.io/v1}
      acme.cert-manager.io/v1beta1: {removedIn: "1.6", replacement: acme.cert-manager.io/v1}
    releases:
      "1.12": {min: "1.22", max: "1.32"}
      "1.13": {min: "1.21", max: "1.27"}
      "1.14": {min: "1.24", max: "1.31"}
      "1.15": {min: "1.25", max: "1.32"}
      "1.16": {min: "1.25", max: "1.32"}
      "1.17": {min: "1.29", max: "1.33"}
      "1.18": {min: "1.29", max: "1.33"}
      "1.19": {min: "1.31", max: "1.35"}
      "1.20": {min: "1.32", max: "1.35"}
      "1.21": {min: "1.33", max: "1.36"}

  external-secrets:
    title: External Secrets
    charts: [external-secrets]
    images: [external-secrets/external-secrets]
    oldApis:
      external-secrets.io/v1alpha1: {removedIn: "0.16", replacement: external-secrets.io/v1, kinds: [ExternalSecret, SecretStore, ClusterSecretStore]}
      external-secrets.io/v1beta1: {removedIn: "0.17", replacement: external-secrets.io/v1}
    releases:
      "0.9": {min: "1.19", max: "1.30"}
      "0.10": {min: "1.19", max: "1.31"}
      "0.11": {min: "1.19", max: "1.31"}
      "0.12": {min: "1.19", max: "1.31"}
      "0.13": {min: "1.19", max: "1.31"}
      "0.14": {min: "1.32", max: "1.32"}
      "0.15": {min: "1.32", max: "1.32"}
      "0.16": {min: "1.32", max: "1.32"}
      "0.17": {min: "1.33", max: "1.33"}
      "0.18": {min: "1.33", max: "1.33"}
      "0.19": {min: "1.33", max: "1.33"}
      "0.20": {min: "1.34", max: "1.34"}
      "1.0": {min: "1.34", max: "1.34"}
      "1.1": {min: "1.34", max: "1.34"}
      "1.2": {min: "1.34", max: "1.34"}
      "1.3": {min: "1.34", max: "1.34"}
      "2.0": {min: "1.34", max: "1.35"}
      "2.1": {min: "1.34", max: "1.35"}
      "2.2": {min: "1.34", max: "1.35"}
      "2.3": {min: "1.34", max: "1.35"}
      "2.4": {min: "1.34", max: "1.35"}
      "2.5": {min: "1.34", max: "1.35"}
      "2.6": {min: "1.34", max: "1.35"}
      "2.7": {min: "1.35", max: "1.35"}
      "2.8": {min: "1.35", max: "1.36"}
      "2.9": {min: "1.36", max: "1.36"}

  cluster-autoscaler:
    title: Cluster Autoscaler
    charts: [cluster-autoscaler]
    images: [cluster-autoscaler]
    releases:
      "1.25": {min: "1.25", max: "1.25"}
      "1.26": {min: "1.26", max: "1.26"}
      "1.27": {min: "1.27", max: "1.27"}
      "1.28": {min: "1.28", max: "1.28"}
      "1.29": {min: "1.29", max: "1.29"}
      "1.30": {min: "1.30", max: "1.30"}
      "1.31": {min: "1.31", max: "1.31"}
      "1.32": {min: "1.32", max: "1.32"}
      "1.33": {min: "1.33", max: "1.33"}
      "1.34": {min: "1.34", max: "1.34"}
      "1.35": {min: "1.35", max: "1.35"}
      "1.36": {min: "1.36", max: "1.36"}

  metrics-server:
    title: metrics-server
    charts: [metrics-server]
    images: [metrics-server]
    releases:
      "0.6": {min: "1.25"}
      "0.7": {min: "1.27"}
      "0.8": {min: "1.31"}
      "0.9": {min: "1.34"}

  ingress-nginx:
    title: ingress-nginx
    charts: [ingress-nginx]
    images: [ingress-nginx/controller, ingress-nginx/controller-chroot]
    releases:
      "1.9": {min: "1.25", max: "1.29"}
      "1.10": {min: "1.26", max: "1.30"}
      "1.11": {min: "1.26", max: "1.30"}
      "1.12": {min: "1.28", max: "1.32"}
      "1.13": {min: "1.29", max: "1.33"}
      "1.14": {min: "1.30", max: "1.34"}
      "1.15": {min: "1.31", max: "1.35"}

  gpu-operator:
    title: NVIDIA GPU Operator
    charts: [gpu-operator]
    images: [nvidia/gpu-operator]
    releases:
      "24.9": {min: "1.24", max: "1.31"}
      "25.3": {min: "1.29", max: "1.32"}
      "25.3.1": {min: "1.29", max: "1.33"}
      "25.10": {min: "1.30", max: "1.35"}
      "26.3": {min: "1.32", max: "1.35"}
      "26.3.2": {min: "1.32", max: "1.36"}
      "26.7": {min: "1.33", max: "1.36"}

  nvidia-device-plugin:
    title: NVIDIA device plugin
    charts: [nvidia-device-plugin]
    images: [nvidia/k8s-device-plugin]
    releases:
      "0.20": {min: "1.10"}

  keda:
    title: KEDA
    charts: [keda]
    images: [kedacore/keda]
    releases:
      "2.13": {min: "1.27", max: "1.29"}
      "2.14": {min: "1.27", max: "1.29"}
      "2.15": {min: "1.28", max: "1.30"}
      "2.16": {min: "1.29", max: "1.31"}
      "2.17": {min: "1.30", max: "1.32"}
      "2.18": {min: "1.31", max: "1.33"}
      "2.19": {min: "1.32", max: "1.34"}
      "2.20": {min: "1.33", max: "1.35"}

  kyverno:
    title: Kyverno
    charts: [kyverno]
    images: [kyverno/kyverno]
    releases:
      "1.12": {min: "1.26", max: "1.29"}
      "1.13": {min: "1.28", max: "1.31"}
      "1.14": {min: "1.29", max: "1.32"}
      "1.15": {min: "1.30", max: "1.33"}
      "1.16": {min: "1.31", max: "1.34"}
      "1.17": {min: "1.32", max: "1.35"}
      "1.18": {min: "1.33", max: "1.35"}

  argo-cd:
    title: Argo CD
    charts: [argo-cd]
    images: [argoproj/argocd]
    releases:
      "2.12": {min: "1.26", max: "1.29"}
      "2.13": {min: "1.27", max: "1.30"}
      "2.14": {min: "1.28", max: "1.31"}
      "3.0": {min: "1.29", max: "1.32"}
      "3.1": {min: "1.31", max: "1.34"}
      "3.2": {min: "1.31", max: "1.34"}
      "3.3": {min: "1.32", max: "1.35"}
      "3.4": {min: "1.32", max: "1.35"}
      "3.5": {min: "1.33", max: "1.36"}

  cilium:
    title: Cilium
    charts: [cilium]
    images: [cilium/cilium]
    releases:
      "1.15": {min: "1.26", max: "1.29"}
      "1.16": {min: "1.27", max: "1.30"}
      "1.17": {min: "1.29", max: "1.32"}
      "1.18": {min: "1.30", max: "1.33"}
      "1.19": {min: "1.32", max: "1.35"}
      "1.20": {min: "1.33", max: "1.36"}

  calico:
    title: Calico
    charts: [tigera-operator]
    images: [calico/node]
    releases:
      "3.29": {min: "1.29", max: "1.31"}
      "3.31": {min: "1.32", max: "1.35"}
      "3.32": {min: "1.34", max: "1.36"}
