package dev.upshift.run.step.controller;

import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.RuleId;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.controller.Chart;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Reproduction;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.BackgroundCommand;
import dev.upshift.port.Ports;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The base class of steps that run Helm. It follows the Helm process, and cleans up after an Upshift run that crashed.
 */
abstract class HelmHandler<A> extends ActionHandler<A> {
    /** The Helm process of a run that was killed may keep running, and finish. */
    private static final int POLLS_FOR_AN_ORPHAN = 30;

    private final WaitTimer forOrphan = context.timerOfPolls(POLLS_FOR_AN_ORPHAN);
    private @Nullable BackgroundCommand job;
    private @Nullable String complaint;

    HelmHandler(StepContext context, A action) {
        super(context, action);
    }

    /** Asks {@code atRest} once nothing is in progress on the release. */
    final StepState whenAtRest(ObjectRef release, Function<ReleaseHistory, StepState> atRest) {
        if (job != null) {
            BackgroundCommand.Result result = job.poll().orElse(null);
            if (result == null) {
                return new StepState.Running("Helm is running for " + release + ".");
            }
            job = null;
            complaint = result.succeeded() ? null : result.complaint();
            context.live().forget();
        }
        ReleaseHistory history = context.ports().helmStorage().history(release);
        Finding held = history.heldByOthers().orElse(null);
        if (held != null) {
            return new StepState.Failed(new Problem(
                    Reason.BLOCKED,
                    "Someone else is changing " + release + ".",
                    "When that Helm operation has finished, apply the plan again.",
                    List.of(held)));
        }
        Revision pending = history.latest().filter(Revision::isPending).orElse(null);
        if (pending == null) {
            forOrphan.reset();
            return atRest.apply(history);
        }
        String what = "revision " + pending.number() + " of " + release + ", which an earlier run left unfinished.";
        return forOrphan.hasRunOut()
                ? context.due(
                        "Discarding " + what,
                        writers -> writers.helmStorage().discardRevision(release, pending.number()))
                : new StepState.Running("Waiting up to " + forOrphan + " for " + what);
    }

    final void start(String what, Function<Ports, BackgroundCommand> helm) {
        job = context.changeAndGet(what, helm);
    }

    final boolean isHelmAtWork() {
        return job != null;
    }

    /** The error of this run's last Helm command, if it failed. */
    final Optional<String> complaint() {
        return Optional.ofNullable(complaint);
    }

    final ObjectNode valuesOf(ReleaseHistory history) {
        return history.deployed()
                .or(history::latest)
                .map(revision -> context.ports().helmStorage().values(history.release(), revision.number()))
                .orElseGet(Json.MAPPER::createObjectNode);
    }

    /**
     * The release may have changed since the run began, so it is compared again just before Helm starts.
     *
     * @return the values to pass as integers
     * @throws UpshiftException if the upgrade would lose something
     */
    final List<String> requireReproducible(ReleaseHistory history, Chart next) {
        Reproduction reproduction = new ReleaseComparison(context.ports()).of(history, next);
        List<Finding> findings = context.inspection()
                .withIgnores(reproduction.finding(history.release()).stream().toList());
        Findings.requireNoBlockers(
                findings,
                "It is not safe to upgrade Helm release " + history.release().path() + ".",
                "Fix this, then apply the plan again.");
        context.warn(findings);
        return reproduction.integers();
    }

    /**
     * Terraform may have taken the release over since the plan was made, or the plan may come from a release of Upshift that could not tell.
     *
     * @throws UpshiftException if Terraform owns the component, and the plan did not know that
     */
    final void requireNotOfTerraform(String component) {
        List<Finding> blockers = context.live().workloads().values().stream()
                .filter(workload ->
                        workload.owner() == Owner.TERRAFORM && context.catalog().runs(component, workload.template()))
                .map(Workload::ref)
                .filter(ref -> context.plan().findings().stream()
                        .noneMatch(known ->
                                known.rule().equals(RuleId.RELEASE_OF_TERRAFORM) && ref.equals(known.object())))
                .map(ref -> Finding.blocker(RuleId.RELEASE_OF_TERRAFORM)
                        .about(ref)
                        .saying(
                                "Terraform's helm_release installed " + ref
                                        + ", and its next apply would undo an upgrade by Helm.",
                                "If Terraform no longer manages the release, name helm as its owner in the settings."))
                .toList();
        Findings.requireNoBlockers(
                blockers,
                "Terraform owns " + component + ", so Upshift does not upgrade it.",
                "Plan again, which makes the upgrade a manual step.");
    }
}
