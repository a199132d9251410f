package dev.upshift.run.step.offline;

import dev.upshift.model.Finding;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.TrackedUpdate;
import dev.upshift.run.step.api.WaitTimer;
import java.util.List;
import java.util.Optional;

/** Sets a node group's sizes, and waits until it has Ready nodes in every zone where its pods have volumes. */
public final class ScaleUpHandler implements Handler {
    private final StepContext context;
    private final Step step;
    private final Action.ScaleNodegroup action;
    private final WaitTimer toJoin;
    private TrackedUpdate update;
    private Nodegroup.Scaling wanted;

    public ScaleUpHandler(StepContext context, Step step, Action.ScaleNodegroup action) {
        this.context = context;
        this.step = step;
        this.action = action;
        toJoin = context.timer(Timeout.SETTLE);
        update = newUpdate();
        wanted = action.to();
    }

    @Override
    public StepState observe() {
        if (!cordonedByUs().isEmpty()) {
            return StepState.TO_DO;
        }
        Nodegroup group = context.eks().nodegroup(action.nodegroup()).orElse(null);
        if (group == null) {
            return StepState.DONE;
        }
        StepState sizes = update.observe(
                () -> Optional.of("Node group " + group.name() + " does not report its new scaling configuration.")
                        .filter(unused -> !hasSizes()));
        if (!(sizes instanceof StepState.Done)) {
            return sizes;
        }
        StepState nodes = nodes(group.scaling());
        // A node group that EC2 cannot fill must not block abandoning a plan, or the next plan, which may be the fix.
        // Upshift has done its part by setting the sizes. But an abandon never reports a node group with no Ready node
        // as restored.
        boolean isThePlansOwn = context.saved().plan().stages().contains(step.stage())
                && context.saved().plan().step(step.id()).isPresent();
        boolean isAbandoning = !context.saved().plan().stages().contains(step.stage());
        if (nodes instanceof StepState.Failed failed
                && !isThePlansOwn
                && !(isAbandoning && readyNodes().isEmpty())) {
            context.ledger()
                    .warn(
                            step,
                            List.of(Finding.warning("nodes-did-not-join")
                                    .about(group.ref())
                                    .saying(failed.problem().message(), "Run 'upshift doctor' to find the cause.")));
            return StepState.DONE;
        }
        return nodes;
    }

    private boolean hasSizes() {
        return sizes().filter(now -> now.equals(now.atLeast(wanted))).isPresent();
    }

    private Optional<Nodegroup.Scaling> sizes() {
        return context.eks().nodegroup(action.nodegroup()).map(Nodegroup::scaling);
    }

    private List<Node> readyNodes() {
        return context.live().nodes().stream()
                .filter(node -> node.isIn(action.nodegroup()) && node.ready())
                .toList();
    }

    private StepState nodes(Nodegroup.Scaling size) {
        List<Node> ready = readyNodes();
        List<String> bare = action.volumeZones().stream()
                .filter(zone -> ready.stream()
                        .noneMatch(node -> zone.equals(node.labels().get(Node.ZONE_LABEL))))
                .toList();
        boolean allUp = ready.size() >= Math.max(size.desired(), wanted.desired());
        if (allUp && bare.isEmpty()) {
            return StepState.DONE;
        }
        if (allUp && size.desired() < action.growsUpTo()) {
            // Auto Scaling puts the next instance in a zone that has none.
            int grown = Math.max(size.desired(), wanted.desired()) + 1;
            wanted = new Nodegroup.Scaling(wanted.min(), Math.max(wanted.max(), grown), grown);
            update = newUpdate();
            toJoin.reset();
            return update.observe(
                    () -> Optional.of("Node group " + action.nodegroup() + " has not been scaled up yet."));
        }
        String state = "Node group %s has %d of %d nodes Ready%s."
                .formatted(
                        action.nodegroup(),
                        ready.size(),
                        size.desired(),
                        bare.isEmpty() ? "" : ", and none in " + Words.some(bare));
        return toJoin.hasRunOut()
                ? new StepState.Failed(
                        state + " Upshift waited " + toJoin + ".",
                        "The scaling configuration is set, and Auto Scaling keeps trying to launch nodes."
                                + " Fix the cause, then run the same command again.")
                : new StepState.Running(state);
    }

    @Override
    public void advance() {
        List<String> cordoned = cordonedByUs();
        if (!cordoned.isEmpty()) {
            context.change(
                    step,
                    "Uncordoning " + Words.some(cordoned) + ".",
                    () -> context.ports().kube().uncordon(cordoned));
            return;
        }
        sizes().filter(now -> !now.equals(now.atLeast(wanted)))
                .map(now -> now.atLeast(wanted))
                .ifPresent(to -> update.send(
                        "Scaling node group " + action.nodegroup() + " to " + to.desired() + ".",
                        token -> context.eks().scaleNodegroup(action.nodegroup(), to, token)));
    }

    /** Covers all node groups: the drain cordons all nodes, perhaps before each node group's change is recorded. */
    private List<String> cordonedByUs() {
        return context.live().nodes().stream()
                .filter(node -> node.label(Node.CORDON_MARK).isPresent())
                .map(Node::name)
                .toList();
    }

    private TrackedUpdate newUpdate() {
        return new TrackedUpdate(
                context,
                step,
                UpdateSubject.nodegroup(action.nodegroup()),
                found -> found.type() == Update.Type.CONFIG_UPDATE);
    }
}
