# Images that their registry has stopped serving. A node that has one in its cache goes on running it, so the pull fails
# only when the node is replaced.
#
# `repository` is a regular expression for the whole name without the tag, with Docker Hub written as docker.io.
# `keptTags` are still served. A mirror has another name, and so does not match.
asOf: 2026-12-26
sources:
  - https://github.com/sentry-kubernetes/charts/issues/2038
  - https://github.com/opensearch-project/opensearch-k8s-operator/issues/1372
  - https://github.com/cert-manager/aws-privateca-issuer/pull/459

images:
  bitnami:
    repository: docker\.io/bitnami/(?!sealed-secrets).+
    keptTags: [latest]
    why: Bitnami has withdrawn its versioned tags from Docker Hub
    fix: Copy the image to a registry of your own, or use a maintained one. docker.io/bitnamilegacy has the old tags, without updates.
  kubebuilder:
    repository: gcr\.io/kubebuilder/.+
    why: gcr.io/kubebuilder has been shut down
    fix: Use the same tag from registry.k8s.io/kubebuilder, or upgrade the chart.
