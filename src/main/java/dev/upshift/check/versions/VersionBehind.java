package dev.upshift.check.versions;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.Goals;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Goal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Finds anything that is behind the version that the stage requires or, without a plan, the control plane's version.
 */
@AutoService(Explained.class)
public final class VersionBehind extends Rule {

    public VersionBehind() {
        super(Subject.VERSIONS.rule(
                RuleId.VERSION_BEHIND,
                "The control plane, a set of nodes or an add-on has not reached the version that the stage"
                        + " requires.",
                "Apply the plan again, or create a new plan."));
    }

    @Override
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        return Stream.concat(goals.stream(), forNewcomers(goals, evidence))
                .flatMap(goal -> Goals.shortfall(goal, evidence).stream().map(gap -> judge(goal, gap, evidence)));
    }

    /** Node sets that appeared after planning must meet the lowest version that the plan requires of any set. */
    private static Stream<Goal> forNewcomers(List<Goal> goals, Evidence evidence) {
        Map<NodeSet, KubeVersion> named = new HashMap<>();
        for (Goal goal : goals) {
            if (goal instanceof Goal.KubeletsAt kubelets) {
                named.put(kubelets.nodes(), kubelets.version());
            }
        }
        return named.values().stream().min(Comparator.naturalOrder()).stream()
                .flatMap(least -> evidence.nodeSets().keySet().stream()
                        .filter(set -> !named.containsKey(set))
                        .map(set -> new Goal.KubeletsAt(set, least)));
    }

    private static Finding judge(Goal goal, String gap, Evidence evidence) {
        ObjectRef subject = subjectOf(goal.bare(), evidence);
        if (subject.is(ObjectKind.JOB) || subject.is(ObjectKind.CRON_JOB)) {
            return Finding.warning(RuleId.VERSION_BEHIND)
                    .about(subject)
                    .saying(gap, "Let the Job finish. Its next pods get new kubelets.");
        }
        return Finding.blocker(RuleId.VERSION_BEHIND)
                .about(subject)
                .mayPass()
                .saying(gap, "Apply the plan again, or create a new plan with 'upshift plan upgrade'.");
    }

    private static ObjectRef subjectOf(Goal goal, Evidence evidence) {
        if (goal instanceof Goal.KubeletsAt kubelets) {
            return kubelets.nodes().ref();
        }
        return goal instanceof Goal.AddonAt addon
                ? ObjectKind.ADDON.named(addon.name())
                : evidence.snapshot().cluster().ref();
    }
}
