package dev.upshift.check;

import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.model.Finding;
import dev.upshift.plan.Goal;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A check for one kind of problem. A rule overrides only the methods for the moments at which it applies. */
public abstract class Rule implements Explained {

    /** A circumstance of a control plane upgrade or a node replacement that changes what some rules report. */
    public enum Situation {
        /** There is no plan yet: {@code check} looks ahead. */
        UNPLANNED,
        /** An explicit flag overrides EKS's insights, or accepts the effect on PDBs and local data. */
        FORCED,
        /** The user replaces the nodes, in a manual step. */
        MANUAL_STEP,
        /** Upshift drains the nodes itself. It checks that the pods fit, and requires explicit flags for losses. */
        OWN_DRAIN,
        /** A node group is updated while it has no nodes, so nothing surges and no pod is evicted. */
        EMPTY_NODEGROUP,
        /** The control plane is upgraded during an outage, when nothing can be running. */
        NO_NODES,
        /** The plan sets the MINIMAL update strategy first, so no extra node is launched. */
        MINIMAL_SURGE,
        /** The extra nodes are reserved, so the quota counts them as used already. */
        SURGE_RESERVED,
        /** The plan has yet to replace its Amazon Linux 2 node groups. */
        NODEGROUPS_TO_REPLACE,
        /** The nodes are rolled back. */
        ROLLBACK
    }

    private final Set<Situation> waivedIn;
    private final List<RuleBook.Entry> explanations;

    protected Rule(RuleBook.Entry... explanations) {
        this(Set.of(), explanations);
    }

    /** @param waivedIn the situations in which the rule is skipped before an upgrade or a node replacement */
    protected Rule(Set<Situation> waivedIn, RuleBook.Entry... explanations) {
        this.waivedIn = waivedIn;
        this.explanations = List.of(explanations);
    }

    protected static Set<Situation> waivedIn(Situation... situations) {
        return Set.of(situations);
    }

    @Override
    public final List<RuleBook.Entry> explanations() {
        return explanations;
    }

    public final boolean appliesIn(Set<Situation> situations) {
        return Collections.disjoint(waivedIn, situations);
    }

    /** Its findings explain those of other rules, so they come first where only one is shown. */
    public boolean findsCauses() {
        return false;
    }

    /** Runs only in {@code check}: reports problems that a plan would fix itself, or that no step could cause. */
    public Stream<Finding> beforePlanning(CheckRequest request, Evidence evidence) {
        return Stream.empty();
    }

    public Stream<Finding> beforeUpgrade(ControlPlaneMove move, Evidence evidence) {
        return Stream.empty();
    }

    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        return Stream.empty();
    }

    /** Adapts a finding of {@link #beforeReplacement}, so that the damage that a rollback repairs does not block it. */
    public Finding inRollback(Finding finding, NodeReplacement update, Evidence evidence) {
        return finding;
    }

    /** At the end of a stage, and in {@code verify}. */
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        return Stream.empty();
    }

    protected static Finding checkedAfterRollback(Finding damage) {
        return damage.softened().withFix("The rollback continues despite this, and checks it again at the end.");
    }
}
