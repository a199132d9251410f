package dev.upshift.app.notify;

import dev.upshift.model.Target;
import dev.upshift.model.fleet.Campaign;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.plan.Plan;
import dev.upshift.run.journal.RunEvent;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The subject of a notification. What does not apply, or is not known yet, is null.
 *
 * @param cluster in a fleet, the name that the fleet file gives it
 * @param target the Kubernetes version at which the plan or campaign ends
 * @param plan the plan's id
 * @param campaign the campaign's id
 */
public record Scope(
        @Nullable String cluster,
        @Nullable String region,
        boolean sandbox,
        @Nullable String target,
        @Nullable String plan,
        @Nullable String campaign,
        @Nullable String wave,
        @Nullable String stage,
        @Nullable String step) {
    static final Scope UNKNOWN = ofCluster(/* name= */ null, /* sandbox= */ false);

    static Scope ofCluster(@Nullable String name, boolean sandbox) {
        return new Scope(name, null, sandbox, null, null, null, null, null, null);
    }

    /** A plan with no steps only stands in for a missing file, so it has no target version. */
    static Scope of(Plan plan) {
        return new Scope(
                plan.origin().clusterName(),
                plan.origin().region(),
                plan.target() instanceof Target.SandboxDir,
                plan.steps().isEmpty() ? null : plan.to().toString(),
                null,
                null,
                null,
                null,
                null);
    }

    static Scope of(Campaign campaign, String id) {
        boolean sandboxes =
                campaign.fleet().members().stream().allMatch(member -> member.target() instanceof Target.SandboxDir);
        return new Scope(null, null, sandboxes, campaign.to().toString(), null, id, null, null, null);
    }

    Scope ofPlan(String id) {
        return new Scope(cluster, region, sandbox, target, id, campaign, wave, stage, step);
    }

    Scope in(Fleet.Wave other) {
        return new Scope(cluster, region, sandbox, target, plan, campaign, other.name(), stage, step);
    }

    Scope on(Fleet.Member member) {
        String ownRegion = member.target() instanceof Target.Eks eks ? eks.region() : null;
        boolean isSandbox = member.target() instanceof Target.SandboxDir;
        return new Scope(member.name(), ownRegion, isSandbox, target, plan, campaign, wave, stage, step);
    }

    Scope at(RunEvent event) {
        String ownStage = Objects.toString(event.stage(), null);
        String ownStep = Objects.toString(event.step(), null);
        return new Scope(cluster, region, sandbox, target, event.plan(), campaign, wave, ownStage, ownStep);
    }
}
