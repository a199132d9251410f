package dev.upshift.check.rules;

import dev.upshift.catalog.Explained;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.check.Rule.Situation;
import dev.upshift.model.Finding;
import dev.upshift.plan.Goal;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Runs every rule. Each finding is returned once, with blockers first. */
public final class Rules {
    private static final List<Rule> ALL = Explained.all(Rule.class).stream()
            .sorted(Comparator.comparing(rule -> !rule.findsCauses()))
            .toList();

    private Rules() {}

    public static List<Finding> beforeUpgrade(ControlPlaneMove move, Evidence evidence) {
        return distinct(askedIn(move.situations()).flatMap(rule -> rule.beforeUpgrade(move, evidence)));
    }

    public static List<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        boolean rollback = update.situations().contains(Situation.ROLLBACK);
        return distinct(askedIn(update.situations())
                .flatMap(rule -> rule.beforeReplacement(update, evidence)
                        .map(finding -> rollback ? rule.inRollback(finding, update, evidence) : finding)));
    }

    public static List<Finding> beforePlanning(CheckRequest request, Evidence evidence) {
        return distinct(ALL.stream().flatMap(rule -> rule.beforePlanning(request, evidence)));
    }

    public static List<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        return distinct(ALL.stream().flatMap(rule -> rule.afterwards(goals, evidence)));
    }

    /** Of findings with the same fingerprint, the most severe is kept, or the first if they are equally severe. */
    public static List<Finding> distinct(Stream<Finding> findings) {
        Set<String> seen = new HashSet<>();
        return findings.sorted(Comparator.comparing(Finding::severity))
                .filter(finding -> seen.add(finding.fingerprint()))
                .toList();
    }

    private static Stream<Rule> askedIn(Set<Situation> situations) {
        return ALL.stream().filter(rule -> rule.appliesIn(situations));
    }
}
