package dev.upshift.plan.planner;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The steps that leave no kubelet newer than the version that a rollback goes to. */
final class NodeRetreat {
    private static final String REASON = "No kubelet may be newer than its control plane.";

    private final Draft draft;
    private final List<Chain> rolls = new ArrayList<>();
    private final List<Chain> handoffs = new ArrayList<>();
    private final List<Interlude> stopped = new ArrayList<>();

    NodeRetreat(Draft draft) {
        this.draft = draft;
        GroupRolls groups = new GroupRolls(draft);
        for (SurveyedNodes nodes : draft.survey().nodes()) {
            if (!nodes.newest().isAfter(draft.to())) {
                continue;
            }
            NodeMove move = new NodeMove(nodes, nodes.newest(), draft.to(), REASON);
            ObjectRef onFargate = nodes.set().workload();
            if (nodes.group() != null) {
                rolls.add(groups.roll(nodes.group(), move));
            } else if (onFargate != null) {
                stop(onFargate, move);
            } else if (nodes.set().compute() == Compute.AUTO_MODE) {
                draft.note(autoMode(nodes));
            } else {
                handoffs.add(Chain.of(OtherCompute.replace(move)));
            }
        }
    }

    List<Chain> rolls() {
        return rolls;
    }

    List<Chain> handoffs() {
        return handoffs;
    }

    /** Fargate gives a new pod the control plane's version, so none can run while that goes back. */
    List<Interlude> stoppedFargateWorkloads() {
        return stopped;
    }

    private void stop(ObjectRef ref, NodeMove move) {
        String name = "fargate/" + ref.path() + "/" + ref.kind().toLowerCase(Locale.ROOT);
        Workload workload = draft.survey().workload(ref).orElse(null);
        Owner owner = workload == null ? Owner.OPERATOR : draft.survey().ownerOf(workload);
        if (workload == null || owner != Owner.UPSHIFT) {
            List<String> edit = List.of("End the pods of " + ref + ", and let none start until the control plane is at "
                    + draft.to() + ".");
            handoffs.add(Chain.of(new Task(
                    name, move.handoff(owner, edit), Estimates.PATCH, "Fargate pods cannot go back. " + REASON)));
            return;
        }
        Consent consent = new Consent(Consent.Kind.ALLOW_RESTART, ref.path());
        if (!draft.consents().grants(consent)) {
            draft.note(Finding.blocker("rollback-fargate")
                    .about(ref)
                    .saying(
                            "%s runs on Fargate at %s. Its pods cannot go back, so it must be down while the control plane does."
                                    .formatted(ref, move.from()),
                            "Accept that with " + consent + ", or move it to EC2 first."));
        }
        stopped.add(new Interlude(
                new Task(
                                name + "/stop",
                                new Action.ScaleWorkload(ref, 0),
                                Estimates.PATCH,
                                "Fargate pods cannot go back. " + REASON)
                        .disrupting("The workload is down until the control plane has moved." + move.losses()),
                new Task(
                        name + "/start",
                        new Action.ScaleWorkload(ref, workload.replicas().desired()),
                        Estimates.PATCH,
                        "Its new pods get kubelets at " + draft.to() + ".")));
    }

    private static Finding autoMode(SurveyedNodes nodes) {
        return Finding.warning("nodes-replaced-unasked")
                .about(nodes.set().ref())
                .saying(
                        "AWS takes the Auto Mode nodes (%d now) back before the control plane. It honours their budgets, and gives up after 12 hours."
                                .formatted(nodes.size()),
                        "Lift any drift budget of 0, and any do-not-disrupt mark, before you apply.");
    }
}
