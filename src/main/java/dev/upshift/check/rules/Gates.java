package dev.upshift.check.rules;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.upshift.check.Evidence;
import dev.upshift.check.Hop;
import dev.upshift.check.Provisions;
import dev.upshift.check.Roll;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Asks the rules about a plan's steps: one as it is about to start, or all of them ahead of time. */
public final class Gates {
    private final Plan plan;
    private final Set<String> plannedAddons;

    public Gates(Plan plan) {
        this.plan = plan;
        plannedAddons = plan.steps().stream()
                .flatMap(step -> step.action().aim().stream())
                .flatMap(goal -> goal instanceof Goal.AddonAt addon ? Stream.of(addon.name()) : Stream.empty())
                .collect(toUnmodifiableSet());
    }

    public static boolean guards(Step step) {
        boolean changesNodesOrControlPlane = step.action()
                .aim()
                .filter(goal -> !(goal instanceof Goal.AddonAt))
                .isPresent();
        return changesNodesOrControlPlane && !(step.action() instanceof Action.AwaitNodes);
    }

    /** The parts that the rules of this step's gate look at. */
    public static List<Inventory.Part> inventoryFor(Step step) {
        return step.action().aim().filter(Goal.ControlPlaneAt.class::isInstance).isPresent()
                ? List.of(Inventory.Part.values())
                : List.of(Inventory.Part.WEBHOOKS, Inventory.Part.AUTOSCALERS, Inventory.Part.NODES);
    }

    /** The steps that this one needs have run, so the evidence shows their effects. */
    public List<Finding> before(Step step, Evidence evidence) {
        return judge(step, new Provisions(Map.of(), Map.of(), plannedAddons), evidence);
    }

    /**
     * What the gates of these steps would find, were each to run after those before it. What may pass by itself only
     * warns: the gate will wait for it when the time comes.
     */
    public List<Finding> ahead(List<Step> steps, Evidence evidence) {
        Map<NodeSet, KubeVersion> kubelets = new HashMap<>();
        Map<String, Version> addons = new HashMap<>();
        Provisions soFar = new Provisions(kubelets, addons, plannedAddons);
        List<Finding> found = new ArrayList<>();
        for (Step step : steps) {
            found.addAll(judge(step, soFar, evidence));
            Goal goal = step.action().aim().orElse(null);
            if (goal instanceof Goal.KubeletsAt moved) {
                kubelets.put(moved.nodes(), moved.version());
            } else if (goal instanceof Goal.AddonAt moved) {
                addons.put(moved.name(), moved.version());
            }
        }
        return Rules.distinct(found.stream().map(finding -> finding.mayPass() ? finding.softened() : finding));
    }

    private List<Finding> judge(Step step, Provisions provisions, Evidence evidence) {
        if (!guards(step)) {
            return List.of();
        }
        Goal goal = step.action().aim().orElseThrow();
        if (goal instanceof Goal.KubeletsAt kubelets) {
            boolean handedOff = step.action() instanceof Action.Handoff;
            Roll roll =
                    new Roll(kubelets.nodes(), kubelets.version(), isConsented(step.action()), handedOff, provisions);
            return Rules.beforeRoll(roll, evidence);
        }
        KubeVersion to = ((Goal.ControlPlaneAt) goal).version();
        boolean forced = plan.consents().contains(new Consent(Consent.Kind.FORCE_INSIGHTS, to.toString()));
        return Rules.beforeHop(new Hop(to, forced, provisions), evidence);
    }

    private boolean isConsented(Action action) {
        if (action instanceof Action.RestartWorkload restart) {
            return plan.consents()
                    .contains(new Consent(
                            Consent.Kind.ALLOW_RESTART, restart.workload().path()));
        }
        return action instanceof Action.RollNodegroup roll && roll.force();
    }
}
