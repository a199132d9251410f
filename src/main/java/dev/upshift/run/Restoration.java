package dev.upshift.run;

import dev.upshift.model.Finding;
import dev.upshift.model.Problem;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import dev.upshift.plan.Action;
import dev.upshift.plan.ChangedSetting;
import dev.upshift.plan.StageId;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryAction;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.lock.RestoreTraits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Undoes temporary changes using only their records, independently of any plan's order. Restores run in parallel where
 * possible, and one that fails does not block the others.
 */
record Restoration(Session session) {
    private static final Duration ESTIMATE = Duration.ofMinutes(1);

    /** Newest first within a phase, so that a value that was changed twice ends at its original value. */
    List<Step> steps(Predicate<RecordedChange> which, StageId stage) {
        List<RecordedChange> changes = new ArrayList<>(session.note().brackets().stream()
                .filter(which)
                .filter(change -> !isKeptTestNode(change))
                .toList());
        Collections.reverse(changes);
        changes.sort(Comparator.comparing(this::phaseOf));
        List<Step> steps = new ArrayList<>();
        for (RecordedChange change : changes) {
            List<StepId> needs = changes.subList(0, steps.size()).stream()
                    .filter(earlier -> phaseOf(earlier) != phaseOf(change)
                            || objectOf(earlier).equals(objectOf(change)))
                    .map(earlier -> earlier.closeIn(session.planId()))
                    .toList();
            steps.add(stepFor(change, stage, needs));
        }
        return steps;
    }

    /** These need no step, and their records are to be dropped before the steps run. */
    List<RecordedChange> keptTestNodes() {
        return session.note().brackets().stream().filter(this::isKeptTestNode).toList();
    }

    /**
     * A test node of the node group's own instance type can run pods, so removing it would only make the outage longer.
     */
    private boolean isKeptTestNode(RecordedChange change) {
        List<RecordedChange> ofGroup = session.note().brackets().stream()
                .filter(other -> objectOf(other).equals(objectOf(change)))
                .toList();
        return isTestNode(change)
                && ofGroup.stream().anyMatch(RecordedChange::takesSomethingDown)
                && ofGroup.stream().noneMatch(other -> other.restore() instanceof Action.SetInstanceType);
    }

    private boolean isTestNode(RecordedChange change) {
        return change.restore() instanceof Action.ScaleNodegroup
                && session.note().isNested(change);
    }

    private Step stepFor(RecordedChange change, StageId stage, List<StepId> needs) {
        String why = "Undo a temporary change of plan " + change.plan() + ".";
        return new Step(
                change.closeIn(session.planId()),
                stage,
                needs,
                why,
                /* disrupts= */ null,
                ESTIMATE,
                /* endsWayBack= */ null,
                change.restore(),
                Map.of());
    }

    /** One for each restore that failed. */
    static List<Finding> findings(Map<Step, Problem> failures, Severity severity) {
        List<Finding> findings = new ArrayList<>();
        failures.forEach((step, problem) -> {
            String change = RestoreTraits.of((TemporaryAction) step.action()).description();
            findings.add(Finding.of(RuleId.CHANGE_NOT_RESTORED, severity)
                    .keyedBy(step.id().text())
                    .saying(change + " " + whyOf(problem), problem.fix()));
        });
        return findings;
    }

    private static String whyOf(Problem problem) {
        return problem.findings().isEmpty()
                ? problem.message()
                : problem.message() + " " + Words.first(problem.findings());
    }

    static UpshiftException failure(Map<Step, Problem> failures) {
        Problem first = failures.values().iterator().next();
        return new UpshiftException(new Problem(
                first.reason(),
                (failures.size() == 1 ? "One temporary change" : failures.size() + " temporary changes")
                        + " could not be undone.",
                "Fix the cause, then run the same command again.",
                findings(failures, Severity.BLOCKER)));
    }

    private RestoreTraits.Phase phaseOf(RecordedChange change) {
        return isTestNode(change)
                ? RestoreTraits.Phase.TEST_NODE
                : RestoreTraits.of(change.restore()).phase();
    }

    /** Restores of one object take turns, since EKS runs only one update of a node group at a time. */
    private static String objectOf(RecordedChange change) {
        ChangedSetting setting = change.setting();
        return setting.needsNodegroupUpdate() ? setting.object() : setting.toString();
    }
}
