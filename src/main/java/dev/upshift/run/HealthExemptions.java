package dev.upshift.run;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Gate;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.run.health.Degradation;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides which steps the applications' health must not hold back, because those steps are what restores it. */
record HealthExemptions(Session session) {

    /** Whether the run goes back to an earlier state, or has something down that it must bring back. */
    boolean restoresService() {
        return session.run().plan().restoresEarlierState() || Timekeeper.isInOutage(session);
    }

    /** The release of a drift hold is the exception, because it lets Karpenter replace nodes. */
    boolean undoesChange(Step step) {
        return !(step.gate() instanceof Gate.Drift)
                && session.closedBy(step.id()).isPresent();
    }

    /** After an outage the applications need time to start, and verification waits for them. */
    boolean covers(Step step) {
        Plan plan = session.run().plan();
        List<Step> stage = plan.stepsOf(step.stage());
        return restoresService()
                || (stage.stream().anyMatch(other -> other.gate() instanceof Gate.Outage)
                        && stage.stream()
                                .dropWhile(other -> !other.id().equals(step.id()))
                                .noneMatch(later -> later.gate() instanceof Gate.Outage));
    }

    /**
     * Whether the step updates an add-on or a component that is itself damaged, as an old version can be by a new control plane.
     * Whatever else is unhealthy may depend on it.
     */
    boolean repairs(Step step, Collection<Degradation> damaged) {
        Catalog catalog = session.run().catalog();
        Optional<String> addon =
                step.action().aim().filter(Goal.AddonAt.class::isInstance).map(goal -> ((Goal.AddonAt) goal).name());
        Optional<String> component = step.action() instanceof ControllerChange.UpgradeCrds crds
                ? Optional.of(crds.name())
                : step.upgrades().map(Goal.ComponentAt::name);
        return damaged.stream()
                .flatMap(damage -> Stream.ofNullable(
                        session.live().workloads().get(damage.finding().object())))
                .anyMatch(workload -> component
                                .filter(name -> catalog.runs(name, workload.template()))
                                .isPresent()
                        || addon.filter(name -> belongsTo(name, workload)).isPresent());
    }

    private boolean belongsTo(String addon, Workload workload) {
        Optional<String> image = session.run().catalog().imageOf(addon);
        return DefaultAddon.named(addon)
                        .filter(known -> known.workload().equals(workload.ref()))
                        .isPresent()
                || workload.template().images().stream().anyMatch(used -> image.equals(Optional.of(used.shortName())));
    }
}
