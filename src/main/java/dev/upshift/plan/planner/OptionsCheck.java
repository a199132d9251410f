package dev.upshift.plan.planner;

import static dev.upshift.model.UpshiftException.usage;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.Words;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.settings.CanarySize;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.PlanOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses options that would have no effect, or that EKS could not follow. */
record OptionsCheck(ClusterIndex index, KubeVersion to, Strategy strategy) {
    void check() {
        PlanOptions options = index.options();
        boolean surges =
                !options.minimalSurge().isEmpty() || !options.reserveSurge().isEmpty();
        if (strategy == Strategy.OFFLINE && surges) {
            throw usage(
                    "An offline upgrade launches no extra (surge) instances, so there are none to"
                            + " reserve or to avoid.",
                    "Remove --minimal-surge and --reserve-surge.");
        }
        if (strategy != Strategy.OFFLINE && !options.testNodes().equals(PlanOptions.TestNodes.NONE)) {
            throw usage(
                    "Only an offline upgrade has test nodes.",
                    "Add --strategy offline, or remove the test node options.");
        }
        if (strategy == Strategy.OFFLINE
                && options.soak() != null
                && !options.soak().isZero()) {
            throw usage(
                    "An offline upgrade updates the node groups while no application runs, so it has nothing to soak.",
                    "Remove --soak.");
        }
        checkCanary(options.canary());
        options.replace().forEach(this::checkReplaceable);
        options.minimalSurge().forEach(this::ownGroup);
        options.reserveSurge().forEach(this::checkReservable);
        checkTestNodes(options.testNodes());
    }

    private void checkCanary(@Nullable CanarySize size) {
        if (strategy == Strategy.OFFLINE && size != null && !size.isNone()) {
            throw usage(
                    "An offline upgrade updates the node groups while no application runs, so it has nothing to try on a canary.",
                    "Remove --canary, or choose another strategy.");
        }
    }

    private void checkReplaceable(String name) {
        if (strategy == Strategy.OFFLINE) {
            throw usage(
                    "An offline upgrade cannot replace a node group.", "Run 'upshift plan replace-nodegroup' first.");
        }
        if (!ownGroup(name).amiType().isAmazonLinux2()) {
            throw usage(
                    "Node group " + name + " does not run Amazon Linux 2, so the upgrade does not need to replace it.",
                    "Remove --replace-nodegroup " + name + ", or use 'upshift plan replace-nodegroup'.");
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
                    "Node group " + name + " runs Windows, and Upshift reserves capacity only for Linux.",
                    "Use --minimal-surge " + name + ".");
        }
        if (index.configDuringUpdate(group).strategy() == UpdateConfig.Strategy.MINIMAL) {
            throw usage(
                    "Node group " + name
                            + " uses the MINIMAL update strategy, so it has no surge instances to reserve.",
                    "Remove --reserve-surge " + name + ".");
        }
    }

    private void checkTestNodes(PlanOptions.TestNodes wanted) {
        List<KubeVersion> upgrades = index.version().upgradesTo(to);
        wanted.after().stream()
                .filter(target -> !upgrades.contains(target))
                .findFirst()
                .ifPresent(target -> {
                    throw usage(
                            "This plan has no control plane upgrade to " + target
                                    + ", so it cannot start a test node after it.",
                            upgrades.isEmpty() ? "Remove the option." : "Name one of: " + Words.list(upgrades) + ".");
                });
        Nodegroup group = wanted.nodegroup() == null ? null : ownGroup(wanted.nodegroup());
        if (wanted.instanceType() == null) {
            return;
        }
        if (group == null) {
            throw usage(
                    "--test-node-type needs a node group whose launch template it can copy.",
                    "Add --test-node-group NAME.");
        }
        if (group.launchTemplate() == null || !group.instanceTypes().isEmpty()) {
            throw usage(
                    "Node group " + group.name()
                            + " does not take its instance type from a launch template, so the type cannot be changed.",
                    "Remove --test-node-type, or name another node group.");
        }
        if (group.amiType().isCustom()
                || !index.settings().group(group.name()).images().isEmpty()) {
            throw usage(
                    "The updates of node group " + group.name()
                            + " change its launch template, so a test node cannot change it as well.",
                    "Remove --test-node-type, or name another node group.");
        }
    }

    private Nodegroup ownGroup(String name) {
        Nodegroup group = index.requireGroup(name);
        Owner owner = index.ownerOf(group.ref());
        if (owner != Owner.UPSHIFT) {
            throw usage(
                    "Node group " + name + " is managed by " + owner.title() + ", so Upshift does not change it.",
                    "Make the change there.");
        }
        return group;
    }
}
