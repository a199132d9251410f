package dev.upshift.fix;

/** Files as a GitOps repository has them. */
public final class Repository {
    private Repository() {}

    public static String application(String name, String chart, String version) {
        return """
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: %s, namespace: argocd}
    spec:
      destination: {name: in-cluster}
      source:
        repoURL: https://charts.example
        chart: %s
        targetRevision: %s # reviewed
    """.formatted(name, chart, version);
    }

    public static String helmRelease(String chart, String version) {
        return """
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {name: %1$s, namespace: ops}
    spec:
      chart:
        spec:
          chart: %1$s
          version: %2$s
          sourceRef: {kind: HelmRepository, name: upstream}
    """.formatted(chart, version);
    }

    public static String object(String apiVersion, String kind, String spec) {
        return "apiVersion: %s\nkind: %s\nmetadata: {name: web}\nspec: %s\n".formatted(apiVersion, kind, spec);
    }
}
