package dev.upshift.run.step.offline;

import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Node;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.Cordons;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.TrackedUpdate;
import dev.upshift.run.step.api.WaitTimer;
import java.util.List;
import java.util.Optional;

/** Sets a node group's sizes, and waits until it has Ready nodes in every zone where its pods have volumes. */
public final class ScaleUpHandler extends ActionHandler<Action.ScaleNodegroup> {
    private final WaitTimer toJoin = context.timer(Timeout.SETTLE);
    private TrackedUpdate update = TrackedUpdate.ofConfig(context, action.nodegroup());
    private Nodegroup.Scaling wanted = action.to();

    public ScaleUpHandler(StepContext context, Action.ScaleNodegroup action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        return StepState.rechecked(this::next);
    }

    private StepState next() {
        // This covers all node groups: the drain cordons all nodes, perhaps before each node group's change is
        // recorded.
        if (Cordons.remove(context, context.live().nodes()) instanceof StepState.ToDo uncordon) {
            return uncordon;
        }
        Nodegroup group = context.eks().nodegroup(action.nodegroup()).orElse(null);
        if (group == null) {
            return StepState.DONE;
        }
        StepState sizes = update.observe(
                () -> sizes().filter(now -> now.equals(now.atLeast(wanted))).isPresent()
                        ? Optional.empty()
                        : Optional.of("Node group " + group.name() + " does not report its new scaling configuration."),
                this::request);
        if (!(sizes instanceof StepState.Done)) {
            return sizes;
        }
        StepState nodes = nodes(group.scaling());
        // A node group that EC2 cannot fill must not block abandoning a plan, or the next plan, which may be the fix.
        // Upshift has done its part by setting the sizes. But an abandon never reports a node group with no Ready node
        // as restored.
        boolean isAbandoning = !context.plan().stages().contains(context.step().stage());
        boolean isThePlansOwn =
                !isAbandoning && context.plan().step(context.step().id()).isPresent();
        if (nodes instanceof StepState.Failed failed
                && !isThePlansOwn
                && !(isAbandoning && readyNodes().isEmpty())) {
            context.warn(Finding.warning(RuleId.NODES_DID_NOT_JOIN)
                    .about(group.ref())
                    .saying(failed.problem().message(), "Run 'upshift doctor' to find the cause."));
            return StepState.DONE;
        }
        return nodes;
    }

    private Optional<Nodegroup.Scaling> sizes() {
        return context.eks().nodegroup(action.nodegroup()).map(Nodegroup::scaling);
    }

    private List<Node> readyNodes() {
        return context.live().nodesOfGroup(action.nodegroup()).stream()
                .filter(Node::ready)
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
            update = TrackedUpdate.ofConfig(context, action.nodegroup());
            toJoin.reset();
            return update.observe(
                    () -> Optional.of("Node group " + action.nodegroup() + " has not been scaled up yet."),
                    this::request);
        }
        String lacking = bare.isEmpty() ? "" : ", and none in " + Words.some(bare);
        String state = "Node group %s has %d of %d nodes Ready%s."
                .formatted(action.nodegroup(), ready.size(), size.desired(), lacking);
        return toJoin.hasRunOut()
                ? new StepState.Failed(
                        state + " Upshift waited " + toJoin + ".",
                        "The scaling configuration is set, and Auto Scaling keeps trying to launch nodes."
                                + " Fix the cause, then run the same command again.")
                : new StepState.Running(state);
    }

    private void request(TrackedUpdate.Sender sender) {
        sizes().filter(now -> !now.equals(now.atLeast(wanted)))
                .map(now -> now.atLeast(wanted))
                .ifPresent(to -> sender.send(
                        "Scaling node group " + action.nodegroup() + " to " + to.desired() + ".",
                        (writers, token) -> writers.eks().scaleNodegroup(action.nodegroup(), to, token)));
    }
}
