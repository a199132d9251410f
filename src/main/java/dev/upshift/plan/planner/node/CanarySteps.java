package dev.upshift.plan.planner.node;

import dev.upshift.model.Durations;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.CanarySize;
import dev.upshift.model.settings.Limit;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.Consent;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.plan.planner.draft.TemporaryChangeDraft;
import dev.upshift.policy.TemporaryNodegroup;
import dev.upshift.policy.network.ExtraNodes;
import dev.upshift.policy.scheduling.Drains;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Plans the trial of a new node version on a temporary node group, around the update of the node group itself. */
final class CanarySteps {
    static final Duration DEFAULT_SOAK = Duration.ofMinutes(15);

    private final Draft draft;
    private final ClusterIndex index;
    private final Nodegroup group;
    private final NodeVersionChange change;
    private final CanarySize size;
    private final String name;
    private final String canary;
    private final List<ObjectRef> losses;
    private final CanaryForecast forecast;

    private CanarySteps(Draft draft, Nodegroup group, NodeVersionChange change, CanarySize size) {
        this.draft = draft;
        this.group = group;
        this.change = change;
        this.size = size;
        index = draft.index();
        name = "nodegroup/" + group.name() + "/canary";
        canary = new TemporaryNodegroup(group, draft.snapshot()).name();
        List<Pod> pods = change.nodes().pods();
        losses = pods.stream()
                .filter(pod -> pod.controller() != null && Drains.isLoss(pod, draft.catalog()))
                .map(Pod::workload)
                .filter(workload -> draft.grants(new Consent(Consent.Kind.ALLOW_EVICTION, workload.path())))
                .distinct()
                .sorted()
                .toList();
        forecast = new CanaryForecast(draft, group, change.nodes().pods(), losses);
    }

    /** Empty if the update has no canary. A rollback has none, because EKS creates node groups only at the cluster's version. */
    static Optional<CanarySteps> of(Draft draft, Nodegroup group, NodeVersionChange change) {
        return nodesFor(draft, group, change) == 0
                ? Optional.empty()
                : Optional.of(new CanarySteps(draft, group, change, sizeOf(draft, group)));
    }

    static int nodesFor(Draft draft, Nodegroup group, NodeVersionChange change) {
        return change.goesBack() ? 0 : sizeOf(draft, group).of(change.nodes().size());
    }

    private static CanarySize sizeOf(Draft draft, Nodegroup group) {
        return Optional.ofNullable(draft.index().options().canary())
                .or(() ->
                        Optional.ofNullable(draft.settings().group(group.name()).canary()))
                .orElse(CanarySize.NONE);
    }

    /** The pods leave the canary only when the node group has its new nodes. */
    TaskChain around(TaskChain update, NodeImage image) {
        disclose(image, true);
        return trial(image, update);
    }

    /** A manual step may wait for days, so the canary is removed before it. */
    TaskChain before(TaskChain manualStep, NodeImage image) {
        disclose(image, false);
        return trial(image, TaskChain.EMPTY).then(manualStep);
    }

    private void disclose(NodeImage image, boolean staysDuringUpdate) {
        new CanaryLimits(draft, group, forecast).findings(image).forEach(draft::note);
        forecast.findings(new ExtraNodes(group, index.surgeOf(group), nodeCount(), staysDuringUpdate))
                .forEach(draft::note);
        if (soakTime().isZero()) {
            draft.note(Finding.warning(RuleId.CANARY_UNSOAKED)
                    .about(group.ref())
                    .saying(
                            "The soak is 0, so the canary of node group " + group.name()
                                    + " is accepted as soon as its pods are Ready.",
                            "To find faults that show only after a while, plan with --soak "
                                    + Durations.format(DEFAULT_SOAK) + "."));
        }
    }

    private TaskChain trial(NodeImage image, TaskChain update) {
        DrainTarget chosen = new DrainTarget.ChosenForCanary(group.name());
        Action confirm = new CanaryAction.ConfirmCanary(group.name(), canary, workloads());
        Action promote = new CanaryAction.PromoteCanary(group.name(), canary);
        String why =
                "Moves the pods of the chosen nodes to the canary: one pod first, and then larger batches. If no pod of a Deployment arrives there, one is evicted again. The emptied nodes stay, so that the pods can move back.";
        String whyBack = "Moves the canary's pods back to node group " + group.name() + ".";
        TaskChain chain = TaskChain.of(drain("drain", chosen, why))
                .within(taints())
                .then(Task.of(name + "/confirm", confirm, Estimates.PATCH)
                        .because("A canary that no application pod runs on proves nothing."))
                .then(soak())
                .within(new DrainSteps(draft, chosen, name).cordon())
                .then(
                        Task.of(name + "/promote", promote, Estimates.PATCH)
                                .because(
                                        "The applications work on the new nodes. Cordons the canary, so that no more pods move there."))
                .then(update)
                .then(drain("move-back", new DrainTarget.Temporary(canary), whyBack))
                .within(temporaryGroup(image));
        return new DrainSteps(draft, chosen, name)
                .withSurgeFor(workloads(), chain)
                .within(marks());
    }

    private TemporaryChangeDraft marks() {
        return Task.of(
                        name + "/choose-nodes",
                        new CanaryAction.SetCanaryNodes(group.name(), size, losses, true),
                        Estimates.PATCH)
                .because(
                        "Chooses the nodes that run the most different workloads, and keeps Cluster Autoscaler from removing them.")
                .undoneBy(name + "/release-nodes", new CanaryAction.SetCanaryNodes(group.name(), size, losses, false))
                .because("Removes Upshift's label and annotation from any chosen node that remains.");
    }

    private TemporaryChangeDraft temporaryGroup(NodeImage image) {
        Map<String, String> zones = new TreeMap<>();
        draft.snapshot().capacity().subnetsOf(group).forEach(subnet -> zones.put(subnet.id(), subnet.zone()));
        List<TrafficSource> trafficSources = index.details()
                .scalingGroupOf(forecast.source())
                .map(ScalingGroupSettings::trafficSources)
                .orElse(List.of());
        CanaryAction.SetTemporaryNodegroup creation = new CanaryAction.SetTemporaryNodegroup(
                canary, group.name(), change.to(), image, zones, trafficSources, losses, true);
        String attaches = trafficSources.isEmpty()
                ? ""
                : " Once they are Ready, attaches it to " + Words.list(trafficSources) + ".";
        return Task.of(name + "/create", creation, Estimates.SCALE_UP)
                .because("Creates a copy of node group %s with %s at %s, in the zones of the chosen nodes.%s"
                        .formatted(group.name(), Words.count(nodeCount(), "node"), change.to(), attaches))
                .undoneBy(name + "/delete", creation.deletion(), Estimates.DELETION)
                .because("The canary is no longer needed.");
    }

    private TemporaryChangeDraft taints() {
        return Task.of(name + "/taint", new CanaryAction.SetCanaryTaints(group.name(), canary, true), Estimates.PATCH)
                .because("Gives the other nodes a PreferNoSchedule taint, so that the moving pods start on the canary.")
                .undoneBy(name + "/untaint", new CanaryAction.SetCanaryTaints(group.name(), canary, false))
                .because("The pods have moved.");
    }

    private Task drain(String step, DrainTarget nodes, String why) {
        Duration estimate = Estimates.drain(nodeCount(), index.settings().run().limit(Limit.DRAINS));
        return Task.of(name + "/" + step, new MigrationAction.DrainNodes(nodes, losses, workloads(), false), estimate)
                .because(why)
                .disrupting(
                        "Evicts the pods of " + Words.count(nodeCount(), "node") + ", respecting PodDisruptionBudgets."
                                + (losses.isEmpty()
                                        ? ""
                                        : " As you accepted, " + Words.some(losses) + " may lose emptyDir data."));
    }

    private Duration soakTime() {
        return Soaks.wanted(draft).orElse(DEFAULT_SOAK);
    }

    private Task soak() {
        Duration duration = soakTime();
        String watch = duration.isZero()
                ? "Checks the applications once"
                : "Watches the applications for " + Durations.format(duration);
        return Task.of(
                        name + "/soak",
                        new Action.Soak(List.of(NodeSet.nodegroup(canary).ref()), duration),
                        duration)
                .because(watch + ". If they fail, Upshift moves the pods back and deletes the canary.");
    }

    /** The healthy controllers of the pods that can move. */
    private List<ObjectRef> workloads() {
        Set<ObjectRef> healthy =
                new HashSet<>(Baseline.of(draft.snapshot().kubernetes()).healthy());
        return forecast.movable().stream()
                .map(Pod::controllerOrSelf)
                .filter(healthy::contains)
                .distinct()
                .sorted()
                .toList();
    }

    private int nodeCount() {
        return size.of(change.nodes().size());
    }
}
