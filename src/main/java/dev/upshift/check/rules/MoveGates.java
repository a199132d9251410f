package dev.upshift.check.rules;

import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.ProjectedVersions;
import dev.upshift.check.Rule.Situation;
import dev.upshift.check.moves.DrainFit;
import dev.upshift.check.moves.TargetGroupFit;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.plan.Consent;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.policy.scheduling.Drains;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The gates of the steps that move pods. A deletion step makes its own final check, just before the API call. */
record MoveGates(Plan plan, Step step, ProjectedVersions projected, Evidence evidence) {

    List<Finding> beforeTestPods() {
        return onTargetGroup(plan.actions(MigrationAction.MoveWorkload.class).toList());
    }

    List<Finding> beforeMove(MigrationAction.MoveWorkload action) {
        return action.siting().platform() == null
                ? beforeRepinning()
                : Stream.concat(onTargetGroup(List.of(action)).stream(), newHazards(action).stream())
                        .toList();
    }

    List<Finding> beforeDrain(NodeSet nodes) {
        NodeReplacement drain =
                new NodeReplacement(nodes, evidence.version(), projected, Set.of(Situation.OWN_DRAIN), 0);
        List<Finding> found = new ArrayList<>(Rules.beforeReplacement(drain, evidence));
        if (nodes.name() != null) {
            found.addAll(new DrainFit(nodes.name(), plan, evidence).judge());
        }
        // Pods whose selector is changed leave by a rollout, for which the plan has its own explicit flags.
        Set<ObjectRef> repinned = plan.actions(MigrationAction.MoveWorkload.class)
                .map(MigrationAction.MoveWorkload::workload)
                .collect(Collectors.toSet());
        found.removeIf(finding -> finding.severity() == Severity.WARNING && repinned.contains(finding.object()));
        // Pods that an earlier run evicted may still be starting, so the gate gives them time.
        boolean begun = evidence.nodesOf(nodes).stream()
                .anyMatch(node -> node.label(Node.DRAIN_MARK).isPresent());
        return begun ? found.stream().map(Finding::passing).toList() : found;
    }

    /** The pods leave a cordoned group, so they need room elsewhere. Other rollouts may take some of it for a while. */
    private List<Finding> beforeRepinning() {
        return plan.stepsOf(step.stage()).stream()
                .dropWhile(other -> !other.id().equals(step.id()))
                .flatMap(later -> later.action() instanceof MigrationAction.DrainNodes drain
                                && drain.pool() instanceof DrainTarget.Managed group
                        ? Stream.of(group)
                        : Stream.empty())
                .limit(1)
                .flatMap(group -> new DrainFit(group.name(), plan, evidence).judge().stream())
                .filter(Finding::blocks)
                .map(Finding::passing)
                .toList();
    }

    private List<Finding> onTargetGroup(List<MigrationAction.MoveWorkload> moves) {
        List<Pod> templates = moves.stream()
                .flatMap(move -> templateOf(move.workload()).stream()
                        .map(PodTemplateOwner::nextPod)
                        .map(pod -> pod.with(pod.labels(), move.siting().applyTo(pod.spec()))))
                .toList();
        return moves.stream()
                .flatMap(move -> Stream.ofNullable(move.nodegroup()))
                .findFirst()
                .flatMap(evidence.snapshot().eks()::nodegroup)
                .map(group -> new TargetGroupFit(group, evidence).judge(templates))
                .orElse(List.of());
    }

    private Optional<? extends PodTemplateOwner> templateOf(ObjectRef ref) {
        return ref.is(ObjectKind.CRON_JOB)
                ? evidence.snapshot().detailsOrUnknown().cronJobs().stream()
                        .filter(job -> job.ref().equals(ref))
                        .findFirst()
                : evidence.workload(ref);
    }

    /** A workload can gain an emptyDir between planning and its move. */
    private Optional<Finding> newHazards(MigrationAction.MoveWorkload move) {
        Consent consent =
                new Consent(Consent.Kind.ALLOW_RESTART, move.workload().path());
        return evidence.podsOf(move.workload()).stream()
                .filter(pod -> !Drains.dataVolumesOf(pod, evidence.catalog()).isEmpty()
                        && !plan.consents().contains(consent))
                .findFirst()
                .map(pod -> Finding.blocker(RuleId.RESTART_HAZARD)
                        .about(move.workload())
                        .saying(
                                "Moving " + move.workload() + " would delete the data in its emptyDir volumes.",
                                "Plan again with " + consent + "."));
    }
}
