package dev.upshift.plan.planner;

import dev.upshift.model.Owner;
import dev.upshift.model.kube.IntOrPercent;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Resources;
import dev.upshift.model.kube.Workload;
import java.util.List;
import java.util.Map;

/** A workload in the namespace {@code shop}, labelled {@code app=NAME}, with Kubernetes's default rollout. */
public final class WorkloadShape {
    private final Workload.Kind kind;
    private final String name;
    private final int replicas;
    private Owner owner = Owner.UPSHIFT;
    private Workload.Style style = Workload.Style.ROLLING;
    private List<String> emptyDirs = List.of();
    private boolean paused;

    private WorkloadShape(Workload.Kind kind, String name, int replicas) {
        this.kind = kind;
        this.name = name;
        this.replicas = replicas;
    }

    public static WorkloadShape deployment(String name, int replicas) {
        return new WorkloadShape(Workload.Kind.DEPLOYMENT, name, replicas);
    }

    public static WorkloadShape statefulSet(String name, int replicas) {
        return new WorkloadShape(Workload.Kind.STATEFUL_SET, name, replicas);
    }

    public WorkloadShape ownedBy(Owner tool) {
        owner = tool;
        return this;
    }

    public WorkloadShape style(Workload.Style rollout) {
        style = rollout;
        return this;
    }

    public WorkloadShape emptyDir(String volume) {
        emptyDirs = List.of(volume);
        return this;
    }

    public WorkloadShape paused() {
        paused = true;
        return this;
    }

    Workload toWorkload() {
        boolean deployment = kind == Workload.Kind.DEPLOYMENT;
        Map<String, String> labels = Map.of("app", name);
        return new Workload(
                kind,
                "shop",
                name,
                owner,
                LabelSelector.of(labels),
                labels,
                new PodSpec(
                        List.of(),
                        Resources.NONE,
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        emptyDirs,
                        30,
                        List.of(),
                        List.of(),
                        List.of(),
                        null),
                new Workload.Rollout(
                        style,
                        IntOrPercent.parse(deployment ? "25%" : "1"),
                        IntOrPercent.parse(deployment ? "25%" : "0"),
                        paused,
                        Workload.RolloutState.FINISHED),
                new Workload.Replicas(replicas, replicas, replicas),
                null,
                null);
    }
}
