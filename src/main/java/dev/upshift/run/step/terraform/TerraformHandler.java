package dev.upshift.run.step.terraform;

import static java.util.Objects.requireNonNull;

import dev.upshift.check.terraform.StepScope;
import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Update;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.model.settings.Timeout;
import dev.upshift.model.terraform.TerraformPlan;
import dev.upshift.plan.StepId;
import dev.upshift.port.TerraformPort;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.VersionHandler;
import dev.upshift.run.step.api.WaitTimer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a version change through Terraform: reads the state, plans, checks that plan, saves the variable values, and
 * applies the plan file. The step's own handler still reads the result from EKS, so a crash loses only a Terraform
 * plan. It also makes the change, if {@link TerraformPlanReview#leavesAddonToEks} says so.
 */
public final class TerraformHandler implements Handler {
    private static final int MOST_STALE_PLANS = 3;

    /**
     * Lets one step use Terraform at a time: the state allows one command, and each apply makes all other plans stale.
     */
    public static final class Turn {
        private @Nullable StepId holder;
    }

    private final StepContext context;
    private final VersionHandler direct;
    private final TerraformPort terraform;
    private final Turn turn;
    private final ExpectedTerraformChange change;
    private final TerraformValues values;
    private final WaitTimer whileBusy;
    private final WaitTimer toShow;

    /** Returns whether the running command has finished and its result has been processed. */
    private @Nullable BooleanSupplier command;

    private String doing = "";
    private @Nullable String address;
    private boolean guarded;
    private boolean leftToEks;
    private TerraformPort.@Nullable Applied applied;
    private int stalePlans;

    public TerraformHandler(StepContext context, VersionHandler direct, TerraformPort terraform, Turn turn) {
        this.context = context;
        this.direct = direct;
        this.terraform = terraform;
        this.turn = turn;
        change = ExpectedTerraformChange.of(context.step().action()).orElseThrow();
        values = new TerraformValues(context.plan(), context.step());
        whileBusy = context.timer(Timeout.BUSY);
        toShow = context.timer(Timeout.SETTLE);
    }

    @Override
    public StepState observe() {
        if (command != null && !command.getAsBoolean()) {
            return direct.observe() instanceof StepState.Running running
                    ? running
                    : new StepState.Running("Terraform is " + doing + ".");
        }
        if (command != null) {
            command = null;
            context.live().forget();
        }
        StepState state = direct.observe();
        if (state instanceof StepState.ToDo && leftToEks) {
            endTurn();
            return unsavedValues().isEmpty() ? state : new StepState.ToDo(this::keepValuesForEks);
        }
        if (state instanceof StepState.ToDo) {
            return applied == null ? towardsApply() : afterApply(applied);
        }
        if (state instanceof StepState.Done && !unsavedValues().isEmpty()) {
            return address == null
                    ? inTurn(() -> new StepState.Due(this::readState))
                    : new StepState.Due(this::keepValues);
        }
        endTurn();
        return state;
    }

    private StepState towardsApply() {
        Optional<Update> running = context.live().eks().updates().stream()
                .filter(Update::isRunning)
                .findFirst();
        if (running.isPresent()) {
            guarded = false;
            return new StepState.Waiting("Terraform will start when EKS has finished its update of "
                    + running.get().subject() + ".");
        }
        String known = address;
        return inTurn(() -> new StepState.ToDo(() -> {
            if (known == null) {
                readState();
            } else if (!guarded) {
                plan(known);
            } else if (!direct.backUp()) {
                keepValues();
                apply();
            }
        }));
    }

    private StepState afterApply(TerraformPort.Applied result) {
        boolean again = switch (result.ending()) {
            case STALE -> ++stalePlans < MOST_STALE_PLANS;
            case BUSY -> !whileBusy.hasRunOut();
            case DONE, FAILED -> false;
        };
        if (again) {
            applied = null;
            return new StepState.Waiting("Terraform will plan again: " + result.complaint() + ".");
        }
        if (result.ending() != TerraformPort.Ending.DONE) {
            return new StepState.Failed(
                    "Terraform's apply failed: " + result.complaint() + ". " + root().valuesFile()
                            + " has the new values already.",
                    "Fix the cause, then apply the plan again.");
        }
        return toShow.hasRunOut()
                ? new StepState.Failed(
                        "Terraform's apply succeeded, but " + toShow + " later " + change.subject()
                                + " has not changed.",
                        "Check which AWS account the Terraform provider uses.")
                : new StepState.Running("Terraform has finished, but EKS does not show the change yet.");
    }

    private StepState inTurn(Supplier<StepState> next) {
        return turn.holder == null || turn.holder.equals(context.step().id())
                ? next.get()
                : new StepState.Waiting("Terraform is busy with step " + turn.holder + ".");
    }

    private void endTurn() {
        if (context.step().id().equals(turn.holder)) {
            turn.holder = null;
        }
    }

    /** Two steps may find the turn free in one tick, and only the first gets it. */
    private <T> void start(String what, Supplier<TerraformPort.Pending<T>> starter, Consumer<T> whenEnded) {
        if (turn.holder != null && !turn.holder.equals(context.step().id())) {
            return;
        }
        TerraformPort.Pending<T> pending = starter.get();
        turn.holder = context.step().id();
        doing = what;
        command = () -> {
            Optional<T> result = pending.poll();
            result.ifPresent(whenEnded);
            return result.isPresent();
        };
    }

    private void readState() {
        start(
                "reading its state",
                () -> terraform.state(root()),
                state -> address = change.requireAddressIn(state, context.plan().origin(), root()));
    }

    private void plan(String target) {
        Map<String, String> variables =
                values.withSizes(root().variables(), context.live().eks().nodegroups(), change.subject());
        start("planning", () -> terraform.plan(root(), target, variables), plan -> guard(plan, target));
    }

    private void guard(TerraformPlan plan, String target) {
        TerraformPlanReview review = new TerraformPlanReview(
                context.plan(),
                new StepScope(target, change.wanted(), change.forced(), root().mayChange(), Map.of()),
                plan,
                TerraformPlanReview.handEditsOf(change.subject(), context.ports(), context.catalog()));
        List<Finding> blockers = context.inspection().withIgnores(review.findings()).stream()
                .filter(Finding::blocks)
                .toList();
        // Someone else may have made the change meanwhile, which leaves the plan empty.
        context.live().forget();
        if (!blockers.isEmpty() && direct.observe() instanceof StepState.ToDo) {
            Findings.requireNoBlockers(
                    blockers,
                    "Terraform's plan for step " + context.step().id() + " is not safe, so it was not applied.",
                    "Fix these, then apply the plan again.");
        }
        guarded = blockers.isEmpty();
        leftToEks = guarded && review.leavesAddonToEks();
    }

    private void apply() {
        guarded = false;
        start(
                "applying",
                () -> context.changeAndGet(
                        "Running terraform apply for " + address + ".",
                        writers -> requireNonNull(writers.terraform()).apply(root())),
                result -> applied = result);
    }

    private Map<String, String> unsavedValues() {
        return values.missingFrom(terraform.keptValues(root()));
    }

    private void keepValuesForEks() {
        if (!direct.backUp()) {
            keepValues();
        }
    }

    private void keepValues() {
        Map<String, String> missing = unsavedValues();
        if (!missing.isEmpty()) {
            context.change(
                    "Setting " + Words.some(missing.keySet()) + " in " + root().valuesFile() + ".",
                    writers -> requireNonNull(writers.terraform()).keepValues(root(), missing));
        }
    }

    private TerraformSettings root() {
        return requireNonNull(context.inspection().settings().terraform());
    }
}
