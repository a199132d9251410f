package dev.upshift.plan.planner;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.plan.planner.draft.Prose;
import java.util.List;

/** Refuses options that would have no effect, or that EKS could not follow. */
record OptionsCheck(ClusterIndex survey, KubeVersion to, Strategy strategy) {
    void check() {
        PlanOptions options = survey.options();
        boolean surges =
                !options.minimalSurge().isEmpty() || !options.reserveSurge().isEmpty();
        if (strategy == Strategy.OFFLINE && surges) {
            throw usage(
                    "An offline upgrade has no surge to reserve or to avoid.",
                    "Leave out --minimal-surge and --reserve-surge.");
        }
        if (strategy != Strategy.OFFLINE && !options.testNodes().equals(PlanOptions.TestNodes.NONE)) {
            throw usage(
                    "Only an offline upgrade has test nodes.", "Add --strategy offline, or leave out the test node.");
        }
        options.replace().forEach(this::checkReplaceable);
        options.minimalSurge().forEach(this::ownGroup);
        options.reserveSurge().forEach(this::checkReservable);
        checkTestNodes(options.testNodes());
    }

    private void checkReplaceable(String name) {
        if (strategy == Strategy.OFFLINE) {
            throw usage("An offline upgrade cannot replace a group.", "Run 'upshift plan replace-nodegroup' first.");
        }
        if (!ownGroup(name).amiType().isAmazonLinux2()) {
            throw usage(
                    "Node group " + name + " does not run Amazon Linux 2, so the upgrade need not replace it.",
                    "Leave out --replace-nodegroup " + name + ", or use 'upshift plan replace-nodegroup'.");
        }
    }

    private void checkReservable(String name) {
        Nodegroup group = ownGroup(name);
        if (group.market() != CapacityType.ON_DEMAND) {
            throw usage(
                    "Node group " + name + " does not run On-Demand instances, and only those can be reserved.",
                    "Use --minimal-surge " + name + ".");
        }
        if (group.amiType().family().equals("WINDOWS")) {
            throw usage(
                    "Node group " + name + " runs Windows, and Upshift reserves only for Linux.",
                    "Use --minimal-surge " + name + ".");
        }
        if (survey.configDuringRoll(group).strategy() == UpdateConfig.Strategy.MINIMAL) {
            throw usage(
                    "Node group " + name + " rolls with the MINIMAL strategy, so it has no surge to reserve.",
                    "Leave out --reserve-surge " + name + ".");
        }
    }

    private void checkTestNodes(PlanOptions.TestNodes wanted) {
        List<KubeVersion> hops = survey.version().hopsTo(to);
        wanted.after().stream().filter(hop -> !hops.contains(hop)).findFirst().ifPresent(hop -> {
            throw usage(
                    "This plan makes no hop to " + hop + " to test a node after.",
                    hops.isEmpty() ? "Leave it out." : "Name one of: " + Prose.all(hops) + ".");
        });
        Nodegroup group = wanted.nodegroup() == null ? null : ownGroup(wanted.nodegroup());
        if (wanted.instanceType() == null) {
            return;
        }
        if (group == null) {
            throw usage("--test-node-type needs to know whose launch template to copy.", "Add --test-node-group NAME.");
        }
        if (group.launchTemplate() == null || !group.instanceTypes().isEmpty()) {
            throw usage(
                    "Node group " + group.name()
                            + " does not take its instance type from a launch template, so the type cannot be changed.",
                    "Leave out --test-node-type, or name another group.");
        }
        if (group.amiType().isCustom()
                || !survey.settings().group(group.name()).images().isEmpty()) {
            throw usage(
                    "The rolls of node group " + group.name()
                            + " change its launch template, so a test node cannot change it as well.",
                    "Leave out --test-node-type, or name another group.");
        }
    }

    private Nodegroup ownGroup(String name) {
        Nodegroup group = survey.requireGroup(name);
        Owner owner = survey.ownerOf(group.ref());
        if (owner != Owner.UPSHIFT) {
            throw usage("Node group " + name + " is for " + owner.title() + " to change.", "Make the change there.");
        }
        return group;
    }

    private static UpshiftException usage(String message, String fix) {
        return new UpshiftException(Reason.BAD_USAGE, message, fix);
    }
}
