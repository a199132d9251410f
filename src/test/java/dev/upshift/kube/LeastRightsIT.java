package dev.upshift.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.app.Permissions;
import dev.upshift.lab.aws.ShopPermissions;
import dev.upshift.lab.cluster.Api;
import dev.upshift.lab.cluster.ControlPlane;
import dev.upshift.lab.cluster.KubeconfigFile;
import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.kube.Canary;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.Taint;
import dev.upshift.port.KubePort;
import dev.upshift.port.LeasePort;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Makes every call of the Kubernetes ports under the roles that {@code iam-policy} prints, and reads the API server's audit log. */
class LeastRightsIT {
    private static final ObjectRef POD = ObjectRef.of("Pod", "kube-system", "it");
    private static final List<String> FLUX_SOURCES =
            List.of("GitRepository", "HelmChart", "HelmRepository", "OCIRepository");
    private static final String TEMPLATE =
            "{metadata: {labels: {app: it}}, spec: {containers: [{name: it, image: it}]}}";
    private static final String WEBHOOKS = """
            [{name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], namespaceSelector: {matchLabels: {no: such}},
              clientConfig: {service: {namespace: kube-system, name: it}},
              rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}]""";

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    @Test
    void nothingIsDeniedAndNothingGrantedGoesUnused() {
        try (ControlPlane plane = new ControlPlane(folder)) {
            plane.runApiServerAlone(KubeVersion.parse("1.34"));
            furnish(plane.api());
            Path kubeconfig = KubeconfigFile.write(
                    folder.resolve("config"),
                    KubeconfigFile.cluster(plane.endpoint(), plane.authority()),
                    KubeconfigFile.user(plane.authority().issue("CN=operator,O=upshift-read,O=upshift-apply")));
            try (KubeSession session =
                    new TestAccess(plane.endpoint(), plane.authority()).open(kubeconfig, null, Map.of())) {
                holds(plane, new Permissions.Need(false, true, List.of()), () -> read(session));
                holds(plane, new Permissions.Need(true, true, List.of()), () -> change(session));
            }
        }
    }

    private static void holds(ControlPlane plane, Permissions.Need need, Runnable calls) {
        List<JsonNode> roles = ShopPermissions.of(need).rbac();
        plane.rbac().create(roles);
        calls.run();

        Supplier<Set<String>> seen = () -> plane.callsOfUpshift().stream()
                .filter(call -> call.has("objectRef"))
                .map(call -> call.path("verb").asString() + " "
                        + call.at("/objectRef/apiGroup").asString("") + "/"
                        + call.at("/objectRef/resource").asString()
                        + call.at("/objectRef/subresource")
                                .asStringOpt()
                                .map("/"::concat)
                                .orElse(""))
                .collect(Collectors.toSet());
        Set<String> granted = roles.stream()
                .flatMap(role -> role.path("rules").valueStream())
                .flatMap(rule -> rule.path("verbs")
                        .valueStream()
                        .flatMap(verb -> rule.path("resources")
                                .valueStream()
                                .map(resource -> verb.asString() + " "
                                        + rule.at("/apiGroups/0").asString() + "/" + resource.asString())))
                .collect(Collectors.toSet());
        // An event is logged just after its answer, so one more call lets the last be seen.
        plane.api().list("/api/v1/namespaces");
        assertThat(seen.get()).containsExactlyInAnyOrderElementsOf(granted);
        assertThat(plane.callsOfUpshift())
                .noneMatch(call -> call.at("/responseStatus/code").asInt(0) == 403);
    }

    private static void furnish(Api api) {
        api.define("karpenter.sh", "v1", "NodePool", false);
        api.define("karpenter.k8s.aws", "v1", "EC2NodeClass", false);
        api.define("monitoring.coreos.com", "v1", "PrometheusRule", true);
        api.define("elbv2.k8s.aws", "v1beta1", "TargetGroupBinding", true);
        api.define("karpenter.sh", "v1", "NodeClaim", false);
        api.define("crd.k8s.amazonaws.com", "v1alpha1", "ENIConfig", false);
        Stream.of("ExternalSecret", "SecretStore", "ClusterExternalSecret", "ClusterSecretStore")
                .forEach(kind -> api.define("external-secrets.io", "v1beta1", kind, !kind.startsWith("Cluster")));
        api.define("argoproj.io", "v1alpha1", "Application", true);
        api.define("helm.toolkit.fluxcd.io", "v2", "HelmRelease", true);
        api.define("kustomize.toolkit.fluxcd.io", "v1", "Kustomization", true);
        FLUX_SOURCES.forEach(kind -> api.define("source.toolkit.fluxcd.io", "v1", kind, true));
        String workload = "{selector: {matchLabels: {app: it}}, template: " + TEMPLATE + "}";
        Stream.of(
                        "apiVersion: v1, kind: ServiceAccount, metadata: {namespace: kube-system, name: default}",
                        "apiVersion: v1, kind: Pod, METADATA, spec: {containers: [{name: it, image: it}]}",
                        "apiVersion: v1, kind: Service, METADATA, spec: {selector: {app: it}, ports: [{port: 443}]}",
                        "apiVersion: v1, kind: Node, metadata: {name: it}, status: {nodeInfo: {kubeletVersion: v1.34.0}}",
                        "apiVersion: apps/v1, kind: Deployment, metadata: {namespace: kube-system, name: coredns}, spec: "
                                + workload,
                        "apiVersion: apps/v1, kind: StatefulSet, METADATA, spec: " + workload,
                        "apiVersion: batch/v1, kind: CronJob, METADATA, spec: {schedule: '@daily', jobTemplate: {spec: {template: "
                                + TEMPLATE.replace("spec: {", "spec: {restartPolicy: Never, ") + "}}}",
                        "apiVersion: batch/v1, kind: CronJob, metadata: {namespace: kube-system, name: synced, labels: {argocd.argoproj.io/instance: it}}, spec: {schedule: '@daily', jobTemplate: {spec: {template: "
                                + TEMPLATE.replace("spec: {", "spec: {restartPolicy: Never, ") + "}}}",
                        "apiVersion: argoproj.io/v1alpha1, kind: Application, METADATA, spec: {source: {repoURL: 'https://git.example/it.git', path: jobs}}",
                        "apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: it}, spec: {template: {spec: {}}}",
                        "apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: it}, spec: {}",
                        "apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: it}, webhooks: "
                                + WEBHOOKS,
                        "apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: it}, webhooks: "
                                + WEBHOOKS)
                .forEach(object -> api.create(YamlTemplates.object(
                        "{" + object.replace("METADATA", "metadata: {namespace: kube-system, name: it}") + "}")));
    }

    private static void read(KubeSession session) {
        KubePort.Writer kube = session.kube();
        Stream.<Runnable>of(
                        kube::nodes,
                        kube::pods,
                        kube::workloads,
                        kube::pdbs,
                        kube::claims,
                        kube::loadBalancers,
                        session.lease()::read,
                        kube::cronJobs,
                        kube::services,
                        kube::hasFargateLogging,
                        kube::mappedRoles,
                        kube::eniConfigs,
                        session.kube()::crds,
                        session.karpenter()::nodePools,
                        session.karpenter()::nodeClasses,
                        session.kube()::metricUses)
                .forEach(Runnable::run);
        Stream.of(Inventory.Part.values()).forEach(kube::inventory);
        Stream.of(DefaultAddon.values()).forEach(kube::addonInstall);
        session.kube().installation(ObjectRef.of("StatefulSet", "kube-system", "it"));
        Stream.concat(Stream.of("Application", "HelmRelease", "Kustomization"), FLUX_SOURCES.stream())
                .forEach(kind -> DeliveryReader.forOne(((KubeAdapter) kube).server)
                        .read(ObjectRef.of(kind, "kube-system", "it")));
        session.helmStorage().history(ReleaseHistory.refOf("kube-system", "it"));
        assertThat(kube.gitOpsInstallations(Set.of(
                        ObjectRef.of("CronJob", "kube-system", "synced"),
                        ObjectRef.of("StatefulSet", "kube-system", "it"))))
                .flatExtracting(found -> found.whereabouts(Owner.ARGO_CD))
                .containsExactly(
                        "It comes from the Argo CD Application it.",
                        "It applies the path jobs of https://git.example/it.git.");
    }

    /** All but those of a Helm upgrade, which needs the chart's own rights. */
    private static void change(KubeSession session) {
        KubePort.Writer kube = session.kube();
        LeasePort.Content lock = new LeasePort.Content("run", Duration.ofMinutes(1), Instant.EPOCH, "");
        session.lease().replace(session.lease().create(lock).revision(), lock);
        session.backups().create("it", "{}");
        session.backups().read("it");
        kube.restart(DefaultAddon.COREDNS.workload(), "plan", Instant.EPOCH);
        kube.scale(ObjectRef.of("StatefulSet", "kube-system", "it"), 0);
        kube.cordon(List.of("it"), "plan");
        kube.setCanaryMark("it", true);
        kube.setTaint(List.of("it"), Taint.NOT_CANARY, true);
        Stream.of("Mutating", "Validating")
                .forEach(kind ->
                        kube.setFailsClosed(ObjectRef.of(kind + "WebhookConfiguration", "it"), "a.example.com", false));
        kube.setPlacement(
                ObjectRef.of("CronJob", "kube-system", "it"),
                new PlacementPatch(PlacementPatch.Platform.EC2, null, null));
        Canary canary = new Canary("kube-system", "canary", new Image("it"), 1, Map.of(), Map.of(), List.of(), null);
        kube.createCanary(canary);
        kube.deleteCanary(canary.ref());
        kube.errorsOf(POD, Instant.EPOCH);
        kube.evict(List.of(POD));
        kube.deletePods(List.of(POD));

        session.karpenter().nodeClaims();
        session.karpenter().karpenterEvents();
        session.karpenter().setBudgets("it", List.of(NodePool.Budget.HOLD));
        session.karpenter().setAmis("it", new AmiChoice("AL2023", List.of()));
        session.karpenter().createTestPool("test", "it");
        session.karpenter().deleteTestPool("test");
        session.kube().deleteNodes(List.of("it"));
    }
}
