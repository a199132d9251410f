# Which Kubernetes versions each release of a component supports. Most ranges are what the project tests, not where it
# stops working. Only a `strict` component blocks, and `failure` says how it breaks. A plan has steps for those, and for
# one that `followsCluster`. A release that is not listed is unknown, not incompatible.
#
# A key such as "1.6" covers its patches, up to the next key of that minor. `charts` are Helm chart names, and `images`
# the ends of repository names, which mirrors keep.
#
#   oneMinorAtATime  The project asks that no minor version is skipped, so list every one.
#   caution          A sentence that is printed with the advice to upgrade it.
#   oldApis          The component's own API versions, with the release that drops each. A snapshot lists the `resources`
#                    to learn which objects use one. `interim` is for an API whose replacement comes only with its removal.
#   helm             For the commands of manual steps: the `repository`, and either `sameVersion` or chart `versions`.
#                    `crdChart` is upgraded first. `imageValues` are the values that pin the image, if not image.tag and image.digest.
#   chartNumbers     For a chart that a file pins, where `helm` does not say: either it has the `same` version, or `releases` gives
#                    the release that a chart version is the first to install. The last entry covers only its own patches.
#   sidecar          The image and the pod label of an injected proxy, which may lag by one minor version.
#   app              A release file lists it by its Helm chart. Set this on every new entry, so that existing files keep their meaning.
asOf: 2026-12-26
sources:
  - each project's own compatibility page or matrix, as of August 2026, or as the comment on its entry says
  - https://endoflife.date, for older releases of Istio and Kyverno
  - second-hand reports, for Argo CD 3.6, Cluster Autoscaler 1.37, Calico other than 3.30, and Cilium other than 1.18
  - the upgrade guides of Istio, cert-manager, External Secrets, Cilium, CloudNativePG and Velero, for oneMinorAtATime
  - the history of each chart's Chart.yaml up to August 2026, or the project's install instructions, for chartNumbers
  - https://github.com/tigera/docs, the system requirements of Calico 3.30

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
    images: [istio/pilot, istio-release/pilot, release/pilot]
    oneMinorAtATime: true
    caution: Restart its sidecars and gateways after each upgrade.
    helm:
      repository: https://istio-release.storage.googleapis.com/charts
      sameVersion: true
      crdChart: base
      imageValues: [global.tag, pilot.tag, tag]
    sidecar: {image: proxyv2, podLabel: security.istio.io/tlsMode}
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
    oneMinorAtATime: true
    helm: {repository: "https://charts.jetstack.io", sameVersion: true}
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
    oneMinorAtATime: true
    helm: {repository: "https://charts.external-secrets.io", sameVersion: true}
    oldApis:
      external-secrets.io/v1alpha1:
        removedIn: "0.16"
        replacement: external-secrets.io/v1
        interim: external-secrets.io/v1beta1
        kinds: [ExternalSecret, SecretStore, ClusterSecretStore]
        resources: [externalsecrets, secretstores, clustersecretstores]
      external-secrets.io/v1beta1:
        removedIn: "0.17"
        replacement: external-secrets.io/v1
        resources: [externalsecrets, secretstores, clustersecretstores, clusterexternalsecrets]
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
    followsCluster: true
    helm:
      repository: https://kubernetes.github.io/autoscaler
      versions: {"1.30": 9.37.0, "1.31": 9.38.0, "1.32": 9.45.0, "1.33": 9.47.0, "1.34": 9.52.0, "1.35": 9.54.0}
    chartNumbers:
      releases: {9.25.0: "1.24", 9.28.0: "1.26", 9.29.0: "1.27", 9.34.0: "1.28", 9.35.0: "1.29", 9.37.0: "1.30",
                 9.38.0: "1.31", 9.45.0: "1.32", 9.47.0: "1.33", 9.52.0: "1.34", 9.54.0: "1.35", 9.59.0: "1.35"}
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
      "1.37": {min: "1.37", max: "1.37"}

  metrics-server:
    title: metrics-server
    charts: [metrics-server]
    images: [metrics-server]
    chartNumbers:
      releases: {3.5.0: "0.5", 3.8.0: "0.6", 3.12.0: "0.7", 3.13.0: "0.8"}
    releases:
      "0.6": {min: "1.25"}
      "0.7": {min: "1.27"}
      "0.8": {min: "1.31"}
      "0.9": {min: "1.34"}

  ingress-nginx:
    title: ingress-nginx
    charts: [ingress-nginx]
    images: [ingress-nginx/controller, ingress-nginx/controller-chroot]
    caution: The project is retired, so plan to replace it.
    chartNumbers:
      releases: {4.0.1: "1.0", 4.0.10: "1.1", 4.1.0: "1.2", 4.2.0: "1.3", 4.3.0: "1.4", 4.4.0: "1.5", 4.5.0: "1.6",
                 4.6.0: "1.7", 4.7.0: "1.8", 4.8.0: "1.9", 4.10.0: "1.10", 4.11.0: "1.11", 4.12.0: "1.12", 4.13.0: "1.13",
                 4.14.0: "1.14", 4.15.0: "1.15"}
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
    chartNumbers: {same: true}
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
    chartNumbers: {same: true}
    releases:
      "0.13": {min: "1.10"}
      "0.14": {min: "1.10"}
      "0.15": {min: "1.10"}
      "0.16": {min: "1.10"}
      "0.17": {min: "1.10"}
      "0.18": {min: "1.10"}
      "0.19": {min: "1.10"}
      "0.20": {min: "1.10"}

  keda:
    title: KEDA
    charts: [keda]
    images: [kedacore/keda]
    chartNumbers:
      releases: {2.9.0: "2.9", 2.10.0: "2.10", 2.11.0: "2.11", 2.12.0: "2.12", 2.13.0: "2.13", 2.14.0: "2.14",
                 2.15.0: "2.15", 2.16.0: "2.16", 2.17.0: "2.17", 2.18.0: "2.18", 2.19.0: "2.19", 2.20.0: "2.20"}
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
    chartNumbers:
      releases: {3.0.0: "1.10", 3.1.0: "1.11", 3.2.0: "1.12", 3.3.0: "1.13", 3.4.0: "1.14", 3.5.0: "1.15", 3.6.0: "1.16",
                 3.7.0: "1.17", 3.8.0: "1.18", 3.9.0: "1.19"}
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
    chartNumbers:
      releases: {5.30.0: "2.7", 5.43.0: "2.8", 5.51.0: "2.9", 5.55.0: "2.10", 6.8.0: "2.11", 7.4.0: "2.12", 7.7.0: "2.13",
                 7.8.0: "2.14", 8.0.0: "3.0", 8.3.0: "3.1", 9.1.0: "3.2", 9.4.0: "3.3", 9.5.12: "3.4", 10.1.0: "3.4"}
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
      "3.6": {min: "1.34", max: "1.37"}

  cilium:
    title: Cilium
    charts: [cilium]
    images: [cilium/cilium]
    oneMinorAtATime: true
    chartNumbers: {same: true}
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
    chartNumbers: {same: true}
    releases:
      "3.29": {min: "1.29", max: "1.31"}
      "3.30": {min: "1.31", max: "1.33"}
      "3.31": {min: "1.32", max: "1.35"}
      "3.32": {min: "1.34", max: "1.36"}

  # strimzi/strimzi-kafka-operator, CHANGELOG.md, and the documentation and pom.xml at each tag (2026-08-22). It publishes no
  # maximum. Before 0.45.1, its fabric8 client cannot parse the version that Kubernetes 1.33 reports (its issues 11386 and 12077).
  strimzi:
    title: Strimzi
    charts: [strimzi-kafka-operator]
    images: [strimzi/operator]
    app: true
    strict: true
    failure: crashes at startup
    caution: Check that the release supports your Kafka version. From 0.46 it cannot run ZooKeeper.
    helm: {repository: "oci://quay.io/strimzi-helm", sameVersion: true, imageValues: [defaultImageTag, image.tag]}
    releases:
      "0.32": {min: "1.19", max: "1.32"}
      "0.33": {min: "1.19", max: "1.32"}
      "0.34": {min: "1.19", max: "1.32"}
      "0.35": {min: "1.19", max: "1.32"}
      "0.36": {min: "1.21", max: "1.32"}
      "0.37": {min: "1.21", max: "1.32"}
      "0.38": {min: "1.21", max: "1.32"}
      "0.39": {min: "1.21", max: "1.32"}
      "0.40": {min: "1.23", max: "1.32"}
      "0.41": {min: "1.23", max: "1.32"}
      "0.42": {min: "1.23", max: "1.32"}
      "0.43": {min: "1.23", max: "1.32"}
      "0.44": {min: "1.25", max: "1.32"}
      "0.45": {min: "1.25", max: "1.32"}
      "0.45.1": {min: "1.25"}
      "0.46": {min: "1.25"}
      "0.47": {min: "1.25"}
      "0.48": {min: "1.27"}
      "0.49": {min: "1.27"}
      "0.50": {min: "1.27"}
      "0.51": {min: "1.30"}
      "1.0": {min: "1.30"}
      "1.1": {min: "1.30"}
      "1.2": {min: "1.30"}

  # cloudnative-pg/cloudnative-pg, docs/src/supported_releases.md (2026-08-21).
  cloudnative-pg:
    title: CloudNativePG
    charts: [cloudnative-pg]
    images: [cloudnative-pg/cloudnative-pg]
    app: true
    oneMinorAtATime: true
    chartNumbers:
      releases: {0.17.0: "1.19", 0.18.0: "1.20", 0.19.0: "1.21", 0.20.0: "1.22", 0.21.0: "1.23", 0.22.0: "1.24",
                 0.23.0: "1.25", 0.24.0: "1.26", 0.26.0: "1.27", 0.27.0: "1.28", 0.28.0: "1.29", 0.29.0: "1.30"}
    releases:
      "1.20": {min: "1.24", max: "1.27"}
      "1.21": {min: "1.25", max: "1.28"}
      "1.22": {min: "1.26", max: "1.28"}
      "1.23": {min: "1.27", max: "1.29"}
      "1.24": {min: "1.28", max: "1.31"}
      "1.25": {min: "1.29", max: "1.32"}
      "1.26": {min: "1.30", max: "1.33"}
      "1.27": {min: "1.31", max: "1.33"}
      "1.28": {min: "1.32", max: "1.35"}
      "1.29": {min: "1.33", max: "1.35"}
      "1.30": {min: "1.34", max: "1.36"}

  # kubernetes-sigs/external-dns, README.md (2026-08-22).
  external-dns:
    title: ExternalDNS
    charts: [external-dns]
    images: [external-dns]
    app: true
    caution: From 0.18 its role has to list EndpointSlices.
    chartNumbers:
      releases: {1.3.0: "0.10", 1.9.0: "0.11", 1.10.0: "0.12", 1.12.0: "0.13", 1.14.0: "0.14", 1.15.0: "0.15",
                 1.16.0: "0.16", 1.17.0: "0.17", 1.18.0: "0.18", 1.19.0: "0.19", 1.20.0: "0.20", 1.21.0: "0.21"}
    releases:
      "0.10": {min: "1.19", max: "1.32"}
      "0.11": {min: "1.19", max: "1.32"}
      "0.12": {min: "1.19", max: "1.32"}
      "0.13": {min: "1.19", max: "1.32"}
      "0.14": {min: "1.19", max: "1.32"}
      "0.15": {min: "1.19", max: "1.32"}
      "0.16": {min: "1.19", max: "1.32"}
      "0.17": {min: "1.19", max: "1.32"}
      "0.18": {min: "1.21"}
      "0.19": {min: "1.21"}
      "0.20": {min: "1.21"}
      "0.21": {min: "1.21"}
      "0.22": {min: "1.21"}

  # kubernetes/kube-state-metrics, data.yaml at v2.15.0 and v2.20.0 (2026-08-20). Other versions get its best effort.
  kube-state-metrics:
    title: kube-state-metrics
    charts: [kube-state-metrics]
    images: [kube-state-metrics]
    app: true
    chartNumbers:
      releases: {5.12.0: "2.10", 5.17.0: "2.11", 5.18.1: "2.12", 5.22.0: "2.13", 5.27.0: "2.14", 5.30.0: "2.15",
                 6.1.0: "2.16", 6.2.0: "2.17", 7.1.0: "2.18", 7.4.0: "2.19", 8.4.0: "2.20"}
    releases:
      "2.11": {min: "1.28", max: "1.28"}
      "2.12": {min: "1.29", max: "1.29"}
      "2.13": {min: "1.30", max: "1.30"}
      "2.14": {min: "1.31", max: "1.31"}
      "2.15": {min: "1.32", max: "1.32"}
      "2.16": {min: "1.32", max: "1.32"}
      "2.17": {min: "1.33", max: "1.33"}
      "2.18": {min: "1.34", max: "1.34"}
      "2.19": {min: "1.35", max: "1.35"}
      "2.20": {min: "1.36", max: "1.36"}

  # projectcontour/contour, versions.yaml (2026-08-18).
  contour:
    title: Contour
    charts: [contour]
    images: [projectcontour/contour]
    app: true
    releases:
      "1.27": {min: "1.26", max: "1.28"}
      "1.28": {min: "1.27", max: "1.29"}
      "1.29": {min: "1.27", max: "1.29"}
      "1.30": {min: "1.28", max: "1.30"}
      "1.31": {min: "1.30", max: "1.32"}
      "1.32": {min: "1.31", max: "1.33"}
      "1.33": {min: "1.32", max: "1.34"}

  # envoyproxy/gateway, site/content/en/news/releases/matrix.md (2026-08-21).
  envoy-gateway:
    title: Envoy Gateway
    charts: [gateway-helm]
    images: [envoyproxy/gateway]
    app: true
    chartNumbers: {same: true}
    releases:
      "1.0": {min: "1.26", max: "1.29"}
      "1.1": {min: "1.27", max: "1.30"}
      "1.2": {min: "1.28", max: "1.31"}
      "1.3": {min: "1.29", max: "1.32"}
      "1.4": {min: "1.30", max: "1.33"}
      "1.5": {min: "1.30", max: "1.33"}
      "1.6": {min: "1.30", max: "1.33"}
      "1.7": {min: "1.32", max: "1.35"}
      "1.8": {min: "1.32", max: "1.35"}
      "1.9": {min: "1.33", max: "1.36"}

  # kubernetes-sigs/descheduler, README.md (2026-06-30). Each release is tested with three Kubernetes versions.
  descheduler:
    title: Descheduler
    charts: [descheduler]
    images: [descheduler/descheduler]
    app: true
    chartNumbers: {same: true}
    releases:
      "0.27": {min: "1.25", max: "1.27"}
      "0.28": {min: "1.26", max: "1.28"}
      "0.29": {min: "1.27", max: "1.29"}
      "0.30": {min: "1.28", max: "1.30"}
      "0.31": {min: "1.29", max: "1.31"}
      "0.32": {min: "1.30", max: "1.32"}
      "0.33": {min: "1.31", max: "1.33"}
      "0.34": {min: "1.32", max: "1.34"}
      "0.35": {min: "1.33", max: "1.35"}
      "0.36": {min: "1.34", max: "1.36"}

  # vmware-tanzu/velero, README.md at v1.15.2 and v1.18.1 (2026-05-20): the expected compatibility, which has no maximum.
  velero:
    title: Velero
    charts: [velero]
    images: [velero/velero]
    app: true
    oneMinorAtATime: true
    chartNumbers:
      releases: {3.2.0: "1.11", 5.1.0: "1.12", 5.3.0: "1.13", 7.0.0: "1.14", 8.0.0: "1.15", 9.0.0: "1.16", 11.0.0: "1.17",
                 11.3.2: "1.18", 12.1.0: "1.18"}
    releases:
      "1.11": {min: "1.18"}
      "1.12": {min: "1.18"}
      "1.13": {min: "1.18"}
      "1.14": {min: "1.18"}
      "1.15": {min: "1.18"}
      "1.16": {min: "1.18"}
      "1.17": {min: "1.18"}
      "1.18": {min: "1.18"}

  # fluxcd/flux2, cmd/flux/check.go at each tag (2026-08-07). Its images have versions of their own, so only its chart tells.
  flux:
    title: Flux
    charts: [flux2]
    app: true
    chartNumbers:
      releases: {2.12.0: "2.2", 2.13.0: "2.3", 2.14.0: "2.4", 2.15.0: "2.5", 2.16.0: "2.6", 2.17.0: "2.7", 2.18.0: "2.8"}
    releases:
      "2.2": {min: "1.26"}
      "2.3": {min: "1.28"}
      "2.4": {min: "1.28"}
      "2.5": {min: "1.30"}
      "2.6": {min: "1.31"}
      "2.7": {min: "1.32"}
      "2.8": {min: "1.33"}
      "2.9": {min: "1.33"}
