package dev.upshift.lab.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.kube.CronJob;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.IntOrPercent;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import dev.upshift.sandbox.fleet.Contents;
import dev.upshift.store.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns what a cluster's users made into Kubernetes objects, in an order in which they can be created. */
final class UserObjects {
    private UserObjects() {}

    static List<JsonNode> of(Contents contents) {
        List<JsonNode> objects = new ArrayList<>();
        contents.claims().forEach(claim -> objects.addAll(claim(claim)));
        contents.budgets().forEach(budget -> objects.add(budget(budget)));
        contents.loadBalancers().forEach(balancer -> objects.add(balancer(balancer)));
        contents.workloads().forEach(workload -> objects.add(workload(workload)));
        contents.pods().forEach(pod -> objects.add(pod(pod)));
        contents.extras().cronJobs().forEach(job -> objects.add(cronJob(job)));
        contents.extras()
                .services()
                .forEach(service -> objects.add(object("v1", service.ref())
                        .set("spec", YamlTemplates.object("{selector: %s, ports: [{port: 80}]}", service.selector()))));
        Stream<JsonNode> namespaces = objects.stream()
                .map(Api::namespace)
                .filter(name -> !name.isEmpty())
                .distinct()
                .flatMap(name -> Stream.of(
                        object("v1", ObjectRef.of("Namespace", name)),
                        object("v1", ObjectRef.of("ServiceAccount", name, "default"))));
        return Stream.concat(namespaces, objects.stream()).toList();
    }

    static ObjectNode object(String apiVersion, ObjectRef ref) {
        return YamlTemplates.object(
                "{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: %s}}",
                apiVersion, ref.kind(), requireNonNullElse(ref.namespace(), ""), ref.name());
    }

    /** With the marks that its owner would leave. */
    static ObjectNode ownedWorkload(ObjectRef ref, Owner owner) {
        ObjectNode object = object("apps/v1", ref);
        ObjectNode labels = object.withObject("/metadata/labels");
        ObjectNode annotations = object.withObject("/metadata/annotations");
        switch (owner) {
            case ARGO_CD ->
                annotations.put("argocd.argoproj.io/tracking-id", "app:apps/" + ref.kind() + ":" + ref.path());
            case FLUX -> labels.put("kustomize.toolkit.fluxcd.io/name", "app");
            case HELM -> annotations.put("meta.helm.sh/release-name", ref.name());
            default -> {
                // The others leave none.
            }
        }
        return object;
    }

    private static JsonNode workload(Workload workload) {
        ObjectNode spec = YamlTemplates.object(
                "{selector: %s, template: {metadata: {labels: %s}, spec: %s}}",
                PodObjects.selector(workload.selector()), workload.podLabels(), PodObjects.spec(workload.template()));
        Workload.Rollout rollout = workload.rollout();
        ObjectNode strategy =
                spec.putObject(workload.kind() == Workload.Kind.DEPLOYMENT ? "strategy" : "updateStrategy");
        strategy.put(
                "type",
                switch (rollout.style()) {
                    case ROLLING -> "RollingUpdate";
                    case RECREATE -> "Recreate";
                    case MANUAL -> "OnDelete";
                });
        if (rollout.style() == Workload.Style.ROLLING && workload.kind() != Workload.Kind.STATEFUL_SET) {
            strategy.putObject("rollingUpdate")
                    .set("maxUnavailable", amount(rollout.maxUnavailable()))
                    .set("maxSurge", amount(rollout.maxSurge()));
        }
        if (workload.kind() != Workload.Kind.DAEMON_SET) {
            spec.put("replicas", workload.replicas().desired());
        }
        if (rollout.paused()) {
            spec.put("paused", true);
        }
        return ownedWorkload(workload.ref(), workload.owner()).set("spec", spec);
    }

    /** Suspended, so that it is always between runs. */
    private static JsonNode cronJob(CronJob job) {
        return object("batch/v1", job.ref())
                .set(
                        "spec",
                        YamlTemplates.object(
                                "{schedule: '@daily', suspend: true, jobTemplate: {spec: {template: {metadata: {labels: %s}, spec: %s}}}}",
                                job.podLabels(), PodObjects.spec(job.template()).put("restartPolicy", "Never")));
    }

    private static JsonNode pod(Pod pod) {
        ObjectNode object = object("v1", pod.ref()).set("spec", PodObjects.spec(pod.spec()));
        object.withObject("/metadata").set("labels", Json.MAPPER.valueToTree(pod.labels()));
        return object;
    }

    private static JsonNode budget(DisruptionBudget budget) {
        return object("policy/v1", budget.ref())
                .set(
                        "spec",
                        YamlTemplates.object(
                                "{selector: %s, minAvailable: %s, maxUnavailable: %s, unhealthyPodEvictionPolicy: %s}",
                                budget.selector() == null ? null : PodObjects.selector(budget.selector()),
                                amount(budget.minAvailable()),
                                amount(budget.maxUnavailable()),
                                budget.alwaysEvictsUnhealthy() ? "AlwaysAllow" : "IfHealthyBudget"));
    }

    private static JsonNode amount(@Nullable IntOrPercent amount) {
        return Json.MAPPER.valueToTree(amount == null ? null : amount.asIntOrString());
    }

    private static List<JsonNode> claim(VolumeClaim claim) {
        String name = "pv-" + claim.namespace() + "-" + claim.name();
        ObjectNode volume = object("v1", ObjectRef.of("PersistentVolume", name))
                .set(
                        "spec",
                        YamlTemplates.object(
                                "{capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: ebs.csi.aws.com, volumeHandle: %s}}",
                                name));
        if (claim.zone() != null) {
            volume.withArray("/spec/nodeAffinity/required/nodeSelectorTerms")
                    .add(PodObjects.selector(LabelSelector.of(Map.of(Node.ZONE_LABEL, claim.zone()))));
        }
        return List.of(
                volume,
                object("v1", claim.ref())
                        .set(
                                "spec",
                                YamlTemplates.object(
                                        "{volumeName: %s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}",
                                        name)));
    }

    /** The status, which the server drops from a new object, is for a second call. */
    static JsonNode balancer(LoadBalancer balancer) {
        return object("v1", balancer.object())
                .setAll(YamlTemplates.object(
                        """
                spec: {type: LoadBalancer, selector: {app: %s}, ports: [{port: 80}]}
                status: {loadBalancer: {ingress: %s}}
                """,
                        balancer.object().name(),
                        balancer.addresses().stream()
                                .map(address -> Map.of("hostname", address))
                                .toList()));
    }
}
