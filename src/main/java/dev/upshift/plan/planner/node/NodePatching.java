package dev.upshift.plan.planner.node;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.release.WantedImage;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.Goal;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.IndexedNodes;
import dev.upshift.plan.planner.draft.StageDraft;
import dev.upshift.plan.planner.draft.TaskChain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the stage that gives managed node groups a newer AMI at their present Kubernetes version. */
public final class NodePatching {
    private final Draft draft;
    private final ClusterIndex index;
    private final PatchOptions options;
    private final PatchImages images;
    private final NodegroupUpdates updates;

    private record Patch(TaskChain chain, Goal goal) {}

    public NodePatching(Draft draft, PatchOptions options) {
        this.draft = draft;
        this.options = options;
        index = draft.index();
        images = new PatchImages(draft, options);
        updates = new NodegroupUpdates(draft);
    }

    /** As in an upgrade, each canary runs by itself, then come the other updates, and then the manual steps. */
    public void write() {
        List<Patch> patches = index.groups().stream()
                .filter(options::includes)
                .flatMap(group -> patchOf(group).stream())
                .toList();
        NodeTracks nodes = new NodeTracks(draft);
        Soaks soaks = new Soaks(draft, nodes);
        StageDraft stage = draft.beginStage("nodes");
        List<TaskChain> automatic = new ArrayList<>();
        List<TaskChain> manual = new ArrayList<>();
        for (Patch patch : patches) {
            TaskChain chain = patch.chain();
            if (chain.has(CanaryAction.class)) {
                soaks.lay(stage, List.of(chain));
            } else {
                (chain.has(Action.RollNodegroup.class) ? automatic : manual).add(chain);
            }
        }
        soaks.lay(stage, automatic);
        soaks.lay(stage, manual);
        stage.end(
                draft.to(),
                Stream.concat(nodes.goals().stream(), patches.stream().map(Patch::goal))
                        .toList(),
                List.of());
        if (options.nodegroups().isEmpty()) {
            noteOtherNodes();
        }
    }

    private Optional<Patch> patchOf(Nodegroup group) {
        IndexedNodes nodes = index.nodesOf(group);
        KubeVersion version = nodes.oldest();
        if (group.amiType().isAmazonLinux2()) {
            noteAmazonLinux2(group);
        }
        return images.of(group, nodes)
                .flatMap(image -> reasonToPatch(group, image.wanted()).map(reason -> {
                    TaskChain chain = updates.update(
                            group, new NodeVersionChange(nodes, version, version, reason), Optional.of(image));
                    if (chain.has(CanaryAction.class) && !version.equals(draft.to())) {
                        refuseCanary(group, version);
                    }
                    return new Patch(
                            chain,
                            new Goal.ImageAt(
                                    group.name(),
                                    version,
                                    imageSetBy(chain).orElse(image).wanted()));
                }));
    }

    /** An update through Terraform sets only what it has variables for. */
    private static Optional<NodeImage> imageSetBy(TaskChain chain) {
        return chain.tasks().stream()
                .flatMap(task -> task.action() instanceof Action.RollNodegroup update
                        ? Stream.of(update.image())
                        : Stream.empty())
                .findFirst();
    }

    private Optional<String> reasonToPatch(Nodegroup group, WantedImage wanted) {
        long amis = draft.snapshot().kubernetes().nodesOf(group.name()).stream()
                .flatMap(node -> node.label(Node.IMAGE_LABEL).stream())
                .distinct()
                .count();
        return wanted.shortfallIn(group, options.history())
                .or(() -> amis > 1
                        ? Optional.of("Its nodes run " + amis + " different AMIs, so an earlier update is unfinished.")
                        : Optional.empty());
    }

    private void refuseCanary(Nodegroup group, KubeVersion version) {
        draft.note(Finding.blocker(RuleId.NODES_NOT_PATCHED)
                .about(group.ref())
                .saying(
                        "Node group %s is at %s, and cannot have a canary, because EKS creates node groups only at the control plane's version, %s."
                                .formatted(group.name(), version, draft.to()),
                        "Patch it with --canary 0, or update it with 'upshift plan upgrade --to " + draft.to()
                                + " --canary 1'."));
    }

    private void noteAmazonLinux2(Nodegroup group) {
        draft.note(Finding.warning(RuleId.AMAZON_LINUX_2)
                .about(group.ref())
                .saying(
                        "Node group " + group.name()
                                + " runs Amazon Linux 2, for which EKS no longer publishes AMIs, so even the newest release lacks recent security patches.",
                        "Move to AL2023 with 'upshift plan replace-nodegroup --nodegroup " + group.name() + "'."));
    }

    private void noteOtherNodes() {
        Map<Compute, Integer> counts = index.nodes().stream()
                .filter(nodes -> nodes.group() == null)
                .collect(Collectors.toMap(
                        nodes -> nodes.set().compute(), IndexedNodes::size, Integer::sum, TreeMap::new));
        counts.forEach((compute, count) -> draft.note(Finding.info(RuleId.NODES_NOT_PATCHED)
                .keyedBy(Names.of(compute))
                .saying(
                        "This plan patches only managed node groups, and leaves out " + Words.count(count, "node")
                                + " of the kind '" + Names.of(compute) + "'.",
                        howToPatch(compute))));
    }

    private static String howToPatch(Compute compute) {
        return switch (compute) {
            case KARPENTER ->
                "Select a newer AMI in the EC2NodeClass. Karpenter then replaces the nodes through drift.";
            case SELF_MANAGED ->
                "Put the new AMI in the Auto Scaling group's launch template, then drain and replace the instances.";
            case FARGATE -> "AWS patches Fargate nodes. To get the newest patches now, restart the pods.";
            case AUTO_MODE -> "AWS patches Auto Mode nodes by replacing them.";
            case HYBRID -> "Patch their operating system with your own tools.";
            case MANAGED -> "They carry the name of a node group that EKS does not list. Replace them.";
        };
    }
}
