package dev.upshift.kube.mapping;

import dev.upshift.kube.client.KubeFields;
import dev.upshift.model.kube.CronJob;
import dev.upshift.model.kube.IntOrPercent;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.kube.Workload.Kind;
import dev.upshift.model.kube.Workload.Replicas;
import dev.upshift.model.kube.Workload.Rollout;
import dev.upshift.model.kube.Workload.RolloutState;
import dev.upshift.model.kube.Workload.Style;
import tools.jackson.databind.JsonNode;

/**
 * Maps Deployments, StatefulSets and DaemonSets. Rollout status is evaluated as {@code kubectl rollout status} does.
 */
public final class WorkloadMapper {
    private WorkloadMapper() {}

    public static Workload workload(Kind kind, JsonNode object) {
        JsonNode template = object.path("spec").path("template");
        Replicas replicas = replicas(kind, object);
        return new Workload(
                kind,
                KubeFields.namespace(object),
                KubeFields.name(object),
                Owners.ofWorkload(object),
                SelectorMapper.labels(object.path("spec").path("selector")),
                KubeFields.strings(template.path("metadata").path("labels")),
                PodMapper.spec(template),
                rollout(kind, object, replicas),
                replicas,
                KubeFields.optionalText(template.path("metadata").path("annotations"), Workload.RESTART_MARK),
                TemplateEdits.recordIn(object));
    }

    public static CronJob cronJob(JsonNode object) {
        JsonNode template = object.at("/spec/jobTemplate/spec/template");
        return new CronJob(
                KubeFields.namespace(object),
                KubeFields.name(object),
                Owners.of(object),
                KubeFields.strings(template.at("/metadata/labels")),
                PodMapper.spec(template),
                TemplateEdits.recordIn(object));
    }

    private static Replicas replicas(Kind kind, JsonNode object) {
        JsonNode status = object.path("status");
        if (kind == Kind.DAEMON_SET) {
            return new Replicas(
                    KubeFields.count(status, "desiredNumberScheduled"),
                    KubeFields.count(status, "numberReady"),
                    KubeFields.count(status, "updatedNumberScheduled"));
        }
        return new Replicas(
                object.path("spec").path("replicas").asInt(1),
                KubeFields.count(status, "readyReplicas"),
                KubeFields.count(status, "updatedReplicas"));
    }

    private static Rollout rollout(Kind kind, JsonNode object, Replicas replicas) {
        boolean deployment = kind == Kind.DEPLOYMENT;
        JsonNode strategy = object.path("spec").path(deployment ? "strategy" : "updateStrategy");
        JsonNode rolling = strategy.path("rollingUpdate");
        Style style = switch (KubeFields.text(strategy, "type")) {
            case "Recreate" -> Style.RECREATE;
            case "OnDelete" -> Style.MANUAL;
            default -> KubeFields.count(rolling, "partition") > 0 ? Style.MANUAL : Style.ROLLING;
        };
        return new Rollout(
                style,
                IntOrPercent.parse(rolling.path("maxUnavailable").asString(deployment ? "25%" : "1")),
                IntOrPercent.parse(rolling.path("maxSurge").asString(deployment ? "25%" : "0")),
                object.path("spec").path("paused").asBoolean(false),
                state(kind, object, replicas));
    }

    private static RolloutState state(Kind kind, JsonNode object, Replicas replicas) {
        JsonNode status = object.path("status");
        if (status.path("observedGeneration").asLong(0)
                < object.path("metadata").path("generation").asLong(1)) {
            return RolloutState.PROGRESSING;
        }
        if (KubeFields.text(KubeFields.condition(object, "Progressing"), "reason")
                .equals("ProgressDeadlineExceeded")) {
            return RolloutState.DEADLINE_EXCEEDED;
        }
        boolean finished = switch (kind) {
            case DEPLOYMENT ->
                replicas.updated() >= replicas.desired()
                        && KubeFields.count(status, "replicas") <= replicas.updated()
                        && KubeFields.count(status, "availableReplicas") >= replicas.updated();
            case DAEMON_SET ->
                replicas.updated() >= replicas.desired()
                        && KubeFields.count(status, "numberAvailable") >= replicas.desired();
            case STATEFUL_SET -> replicas.ready() >= replicas.desired() && isUpdated(object, replicas);
        };
        return finished ? RolloutState.FINISHED : RolloutState.PROGRESSING;
    }

    private static boolean isUpdated(JsonNode statefulSet, Replicas replicas) {
        JsonNode strategy = statefulSet.path("spec").path("updateStrategy");
        // kubectl reports no rollout status for OnDelete. The current revision never changes there, so only the count
        // is used.
        if (strategy.has("rollingUpdate") || KubeFields.text(strategy, "type").equals("OnDelete")) {
            return replicas.updated()
                    >= replicas.desired() - KubeFields.count(strategy.path("rollingUpdate"), "partition");
        }
        JsonNode status = statefulSet.path("status");
        return KubeFields.text(status, "updateRevision").equals(KubeFields.text(status, "currentRevision"));
    }
}
