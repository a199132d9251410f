package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.cluster.Api;
import dev.upshift.lab.cluster.ArgoCd;
import dev.upshift.lab.cluster.Await;
import dev.upshift.lab.cluster.Child;
import dev.upshift.lab.cluster.Programs;
import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.lab.tool.Tool;
import dev.upshift.model.KubeVersion;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.store.Json;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * An upgrade whose component the real Argo CD delivers from a git repository. It needs {@code git}, {@code unshare} and
 * {@code ip}, so the profile {@code argocd} runs it.
 */
@Tag("argocd")
class ArgoCdIT {
    private static final String AUTOSCALER = "/apis/apps/v1/namespaces/kube-system/deployments/cluster-autoscaler";
    private static final String APPLICATION = """
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: %s, namespace: argocd}
    spec:
      project: default
      destination: {server: "https://kubernetes.default.svc", namespace: %s}
      syncPolicy:
        automated: {selfHeal: true}
      source:
        repoURL: "%s"
        %s
        targetRevision: %s # reviewed by the platform team
    """;

    /** A thread cannot enter a network namespace, so the whole lab runs in a second JVM. */
    @Test
    void anUpgradePausesAtAComponentAndFinishesOnceArgoCdHasSyncedTheFix(
            @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        ArgoCd.Installed.here();
        Programs.ofThisMachine().installControlPlanes(KubeVersion.parse("1.32"), KubeVersion.parse("1.33"));
        List<String> arguments = List.of(
                "--map-root-user",
                "--net",
                "/bin/sh",
                "-ec",
                "PATH=$PATH:/usr/sbin:/sbin ip link set lo up; exec \"$@\"",
                "lab",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dsun.net.httpserver.nodelay=true",
                "-Duser.home=" + System.getProperty("user.home"),
                "-cp",
                System.getProperty("java.class.path"),
                ArgoCdIT.class.getName(),
                folder.toString());
        Path log = folder.resolve("lab.log");

        try (Child lab = Child.start(
                Path.of("unshare"),
                arguments,
                log,
                builder -> builder.redirectOutput(Redirect.appendTo(log.toFile())))) {
            assertThat(lab.awaitExit(Duration.ofMinutes(15))).as(lab::logTail).isZero();
        }
    }

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        try (Lab lab = Lab.start(ClusterSpec.cluster("shop", "1.32").with(GroupSpec.named("general")), folder);
                ChartRepository charts = new ChartRepository(
                        folder.resolve("charts"),
                        ArgoCd.Installed.here().helm(),
                        lab.controlPlane().kubeconfig());
                ArgoCd argo = new ArgoCd(lab.controlPlane(), folder.resolve("argo"))) {
            charts.publish("cluster-autoscaler", "9.45.0", "1.32.0");
            charts.publish("cluster-autoscaler", "9.47.0", "1.33.0");
            charts.index();
            Path repository = folder.resolve("platform");
            Path file = Files.createDirectories(repository.resolve("apps")).resolve("autoscaler.yaml");
            Files.writeString(
                    file,
                    APPLICATION.formatted(
                            "autoscaler", "kube-system", charts.url(), "chart: cluster-autoscaler", "9.45.0"));
            git(repository, "git init -b main; git add .; git commit -m 'Add the autoscaler'");
            Api api = lab.controlPlane().api();
            api.create(YamlTemplates.object(
                    APPLICATION.formatted("root", "argocd", "file://" + repository, "path: apps", "main")));
            argo.await("the first sync", () -> runs(api, "1.32.0"));
            upgrade(lab, argo, repository, file);
        }
    }

    private static void upgrade(Lab lab, ArgoCd argo, Path repository, Path file) throws IOException {
        lab.grantRightsToApply();
        Tool tool = lab.tool("operator");
        String apply = "apply p.json " + Lab.BRISKLY;
        String before = Files.readString(file);
        tool.run("plan upgrade --cluster shop --to 1.33 --save p.json " + Lab.AS_OF)
                .expect(0);

        assertThat(tool.run(apply).expect(5).all().replaceAll("\\s+", " "))
                .contains(
                        "In the Argo CD Application autoscaler",
                        "spec.source.targetRevision: 9.47.0",
                        "the path apps of file://" + repository + " (main)",
                        "upshift fix . --plan");

        tool.run("fix --plan p.json --write", repository).expect(0);
        assertThat(file).hasContent(before.replace("targetRevision: 9.45.0", "targetRevision: 9.47.0"));
        // An edit that Argo CD has not seen does not end the pause.
        tool.run(apply).expect(5);

        git(repository, "git commit -am 'Upgrade the autoscaler'");
        argo.await("the second sync", () -> runs(lab.controlPlane().api(), "1.33.0"));
        tool.run(apply).expect(0);
        assertThat(lab.controlPlane().serving()).contains(KubeVersion.parse("1.33"));

        denyApplications(lab.controlPlane().api());
        JsonNode installation = tool.run("snapshot --cluster shop -o json")
                .expect(0)
                .json()
                .at("/surroundings/controllers/installations/0");
        assertThat(installation.at("/deliveredBy/name").asString()).isEqualTo("autoscaler");
        assertThat(installation.hasNonNull("delivery")).isFalse();
    }

    private static void denyApplications(Api api) {
        String role = "/apis/rbac.authorization.k8s.io/v1/clusterroles/upshift-read";
        List<JsonNode> others = api.find(role)
                .orElseThrow()
                .path("rules")
                .valueStream()
                .filter(rule -> !rule.toString().contains("argoproj.io"))
                .toList();
        api.patch(role, Json.MAPPER.valueToTree(Map.of("rules", others)));
    }

    private static boolean runs(Api api, String version) {
        return api.find(AUTOSCALER)
                .filter(found -> found.at("/spec/template/spec/containers/0/image")
                                .asString()
                                .endsWith(version)
                        && found.at("/status/observedGeneration").equals(found.at("/metadata/generation"))
                        && Stream.of("replicas", "updatedReplicas", "availableReplicas")
                                .allMatch(count ->
                                        found.path("status").path(count).asInt(0) == 1))
                .isPresent();
    }

    private static void git(Path repository, String script) {
        try (Child shell = Child.start(
                Path.of("/bin/sh"), List.of("-ec", script), repository.resolveSibling("git.log"), builder -> {
                    builder.directory(repository.toFile())
                            .environment()
                            .keySet()
                            .retainAll(Set.of("PATH"));
                    Stream.of("AUTHOR", "COMMITTER")
                            .forEach(role -> builder.environment()
                                    .putAll(Map.of(
                                            "GIT_" + role + "_NAME",
                                            "lab",
                                            "GIT_" + role + "_EMAIL",
                                            "lab@example.com")));
                })) {
            assertThat(shell.awaitExit(Await.LIMIT)).as(shell::logTail).isZero();
        }
    }
}
