package dev.upshift.app.rehearsal;

import dev.upshift.app.ApplyService;
import dev.upshift.app.CommandContext;
import dev.upshift.app.Connection;
import dev.upshift.app.PlanService;
import dev.upshift.catalog.Catalog;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.Target;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.CanarySize;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Plan;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.process.ScratchFolder;
import dev.upshift.run.Rehearsal;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Upgrades a simulated cluster with a canary, while one application cannot run on the new nodes. Only the sandbox knows that: the
 * planner and the executor are the real ones, and have to find it out. It leaves no files.
 */
public final class BadNodeDemo {
    private static final ObjectRef BROKEN = ObjectKind.DEPLOYMENT.named("shop", "checkout");
    private static final CanarySize CANARY = new CanarySize(1, false);

    /**
     * What happened.
     *
     * @param stop missing if the upgrade finished, which means that the canary missed the fault
     * @param blastRadius from a rehearsal of the same plan with the same fault
     */
    public record Story(
            Snapshot before,
            Plan plan,
            ObjectRef broken,
            CanarySize canary,
            List<RunEvent> events,
            @Nullable Problem stop,
            Snapshot after,
            Rehearsal.BlastRadius blastRadius) {}

    private BadNodeDemo() {}

    public static Story run(Catalog catalog, @Nullable LocalDate asOf) {
        CommandContext context = new CommandContext(catalog, Settings.DEFAULTS, asOf);
        Sandbox sandbox = Sandbox.of(cluster());
        Connection connection = new Connection(new Target.SandboxDir("(built in)"), sandbox.ports(), () -> {});
        Snapshot before = connection.observer().wholeSnapshot(catalog);
        SavedPlan saved = new PlanService(context, before, List.of())
                .upgrade(before.cluster().version().next(), Strategy.LOCKSTEP, PlanOptions.NONE.withCanary(CANARY));
        sandbox.breakingApplication().choose(BROKEN);
        sandbox.faults().add(Fault.APP_BREAKS);

        List<RunEvent> events = new ArrayList<>();
        Problem stop = null;
        try (ScratchFolder folder = new ScratchFolder();
                ApplyService applying = new ApplyService(
                        context,
                        saved,
                        folder.resolve("plan.json"),
                        connection,
                        RunOptions.of(RunOptions.Extent.ALL_STAGES, "demo"))) {
            applying.apply(events::add, () -> false);
        } catch (UpshiftException e) {
            stop = e.problem();
        }
        Rehearsal rehearsal =
                new RehearsalService(context, saved, before).rehearse(Set.of(Fault.APP_BREAKS), BROKEN.path());
        Rehearsal.BlastRadius radius = Objects.requireNonNull(rehearsal.blastRadius());
        Snapshot after = connection.observer().snapshot();
        return new Story(before, saved.plan(), BROKEN, CANARY, events, stop, after, radius);
    }

    private static ClusterSpec cluster() {
        return ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("apps").nodes(6))
                .with(WorkloadSpec.deployment("shop", "storefront").replicas(6))
                .with(BudgetSpec.named("shop", "storefront"))
                .with(WorkloadSpec.deployment("shop", BROKEN.name()).replicas(6))
                .with(BudgetSpec.named("shop", BROKEN.name()).minAvailable("50%"));
    }
}
