package dev.upshift.check.rules;

import dev.upshift.catalog.Explained;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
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

    public static List<Finding> beforeHop(ControlPlaneMove hop, Evidence evidence) {
        return distinct(ALL.stream().flatMap(rule -> rule.beforeHop(hop, evidence)));
    }

    static List<Finding> beforeHopWithoutNodes(ControlPlaneMove hop, Evidence evidence) {
        return distinct(askedIn(Situation.HOP_WITHOUT_NODES).flatMap(rule -> rule.beforeHop(hop, evidence)));
    }

    public static List<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        Stream<Rule> asked = roll.byOurDrain() ? askedIn(Situation.OUR_DRAIN) : ALL.stream();
        return distinct(asked.flatMap(rule -> rule.beforeRoll(roll, evidence)));
    }

    static List<Finding> beforeOfflineRoll(NodeReplacement roll, Evidence evidence) {
        return distinct(askedIn(Situation.OFFLINE_ROLL).flatMap(rule -> rule.beforeRoll(roll, evidence)));
    }

    public static List<Finding> beforePlanning(CheckRequest outlook, Evidence evidence) {
        return distinct(ALL.stream().flatMap(rule -> rule.beforePlanning(outlook, evidence)));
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

    private static Stream<Rule> askedIn(Situation situation) {
        return ALL.stream().filter(rule -> !rule.waivedIn().contains(situation));
    }
}
