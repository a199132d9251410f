package dev.upshift.plan.planner;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Reason;
import dev.upshift.model.Snapshot;
import dev.upshift.model.Source;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.Siting;
import dev.upshift.model.kube.Templated;
import dev.upshift.plan.Action;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Move;
import dev.upshift.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Plans the way off a Fargate profile, and back. */
public final class FargatePlanner {
    private final Draft draft;
    private final Survey survey;

    public FargatePlanner(Catalog catalog, Snapshot snapshot, PlanInputs inputs) {
        Evidence.requireForMoves(snapshot);
        survey = new Survey(snapshot, inputs, Direction.UP);
        draft = new Draft(catalog, survey, survey.version(), inputs);
        draft.relyOn(Source.Type.CRON_JOBS, Source.Type.SERVICES);
    }

    public Plan leave(FargateExit exit) {
        FargateTenants tenants = new FargateTenants(draft, exit.profile());
        Nodegroup group = survey.requireGroup(exit.destination().nodegroup());
        exit.destination().requireLabelOn(group, survey);
        List<Templated> moving = tenants.workloads(exit.workloads());
        if (moving.isEmpty() && !exit.deletesProfile()) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "Fargate profile " + exit.profile() + " has no workload to move.",
                    "Leave out --keep-profile to delete it.");
        }
        if (exit.testsDns() && moving.stream().noneMatch(tenants::isCoreDns)) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "This plan does not move CoreDNS, so --test-dns would have no effect.",
                    "Leave it out.");
        }
        if (!moving.isEmpty()) {
            draft.relyOn(Source.Type.FARGATE_LOGGING, Source.Type.ADDON_SCHEMA);
            Ec2Differences.of(draft, group, moving).forEach(draft::note);
            writeMoves(exit, tenants, group, moving);
        }
        tenants.others().forEach(tenant -> draft.note(leftBehind(tenant, exit)));
        if (exit.deletesProfile()) {
            writeDeletion(tenants);
        }
        return draft.finish(Plan.Operation.LEAVE_FARGATE, null, List.of());
    }

    /** @param only {@code NAMESPACE/NAME} of the workloads to take back, unless it is all */
    public Plan undo(String profile, List<String> only) {
        List<Templated> returning = new ArrayList<>(new FargateTenants(draft, profile).departed(only));
        if (returning.isEmpty()) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "Upshift has taken no workload off Fargate profile " + profile + ".",
                    "Name one that was moved in another way with --workload.");
        }
        Collections.reverse(returning);
        Ec2Differences.missingGates(survey, returning).forEach(draft::note);
        Stage stage = draft.beginStage("return");
        WorkloadMoves moves = new WorkloadMoves(draft);
        for (Templated workload : returning) {
            Siting made = requireNonNullElse(workload.leftFargate(), new Siting(Siting.Platform.EC2, null, null));
            stage.inTurn(moves.move(
                    workload,
                    made.opposite(),
                    null,
                    "Takes " + workload.ref() + " back to Fargate profile " + profile + "."));
        }
        stage.end(survey.version());
        return draft.finish(Plan.Operation.RETURN_TO_FARGATE, null, List.of());
    }

    private void writeMoves(FargateExit exit, FargateTenants tenants, Nodegroup group, List<Templated> moving) {
        Stage stage = draft.beginStage("move");
        Canaries canaries = new Canaries(draft, group);
        WorkloadMoves moves = new WorkloadMoves(draft);
        stage.during(List.of(canaries.onEc2(tenants.profile(), moving.get(0))), action -> false, () -> {});
        if (exit.pins()) {
            exit.destination().advice().ifPresent(draft::note);
        }
        for (Templated workload : moving) {
            Siting siting = exit.pins()
                    ? pinned(workload, exit.destination().pin())
                    : new Siting(Siting.Platform.EC2, null, null);
            List<Chain> chains = moves.move(
                    workload,
                    siting,
                    group.name(),
                    "Takes " + workload.ref() + " off Fargate profile " + exit.profile() + ".");
            stage.inTurn(chains.subList(0, 1));
            if (exit.testsDns()
                    && moving.stream().filter(tenants::isCoreDns).findFirst().equals(Optional.of(workload))) {
                stage.during(List.of(canaries.resolvingNames(workload.namespace())), action -> false, () -> {});
            }
            // What makes the edit last comes after the test, which may take the edit back.
            stage.inTurn(chains.subList(1, chains.size()));
        }
        stage.end(survey.version());
    }

    /** A pin takes the place of another value for its key. One that is there already is not ours to take back. */
    private static Siting pinned(Templated workload, Label pin) {
        Label present = workload.template().nodeTerms().stream()
                .flatMap(term -> term.requirements().stream())
                .filter(asked -> asked.key().equals(pin.key())
                        && asked.operator() == LabelSelector.Operator.IN
                        && asked.values().size() == 1)
                .map(asked -> new Label(asked.key(), asked.values().get(0)))
                .findFirst()
                .orElse(null);
        return pin.equals(present)
                ? new Siting(Siting.Platform.EC2, null, null)
                : new Siting(Siting.Platform.EC2, present, pin);
    }

    private void writeDeletion(FargateTenants tenants) {
        String profile = tenants.profile().name();
        Stage stage = draft.beginStage("delete-profile");
        stage.then(tenants.others().stream()
                .filter(tenant -> !isJob(tenant))
                .map(tenant -> Chain.of(vacating(profile, tenant)))
                .toList());
        ObjectRef ref = FargateProfile.refOf(profile);
        Owner owner = survey.ownerOf(ref);
        if (owner != Owner.UPSHIFT) {
            stage.then(tenants.others().stream()
                    .filter(FargatePlanner::isJob)
                    .map(job -> Chain.of(vacating(profile, job)))
                    .toList());
        }
        Action deletion = owner == Owner.UPSHIFT
                ? new Move.DeleteFargateProfile(profile)
                : new Action.Handoff(owner, new Goal.Deleted(ref), Edits.deletion(owner, ref));
        stage.inTurn(List.of(Chain.of(new Task(
                        "profile/" + profile,
                        deletion,
                        Estimates.DELETION,
                        "Deletes the profile, once a fresh look finds no pod on it.")
                .endingWayBack("Without the profile, no plan can take the workloads back to Fargate."))));
        stage.end(survey.version());
    }

    private static Task vacating(String profile, ObjectRef tenant) {
        List<String> edit = tenant.kind().equals("Pod")
                ? List.of(
                        "Delete the pod, and if it is still needed, make it again with the annotation:",
                        "  " + Siting.ANNOTATION + ": " + Siting.EC2_VALUE)
                : List.of(
                        "Let the pods of " + tenant + " end, or have them made again with the annotation:",
                        "  " + Siting.ANNOTATION + ": " + Siting.EC2_VALUE);
        return new Task(
                "vacate/" + tenant.path() + "/" + tenant.kind().toLowerCase(Locale.ROOT),
                new Action.Handoff(Owner.OPERATOR, new Goal.Vacated(profile, tenant), edit),
                Estimates.PATCH,
                "EKS would delete these pods with the profile, and Upshift cannot move them.");
    }

    private static Finding leftBehind(ObjectRef tenant, FargateExit exit) {
        String consequence = isJob(tenant)
                ? " The profile is deleted only once it has ended."
                : " The profile is deleted only once it has left.";
        return Finding.warning("left-on-fargate")
                .about(tenant)
                .saying(
                        tenant + " runs on Fargate profile " + exit.profile()
                                + ", and no edit of a template can move it."
                                + (exit.deletesProfile() ? consequence : ""),
                        isJob(tenant)
                                ? "Let it finish."
                                : "Have its pods made again with the annotation " + Siting.ANNOTATION + ": "
                                        + Siting.EC2_VALUE + ".");
    }

    private static boolean isJob(ObjectRef tenant) {
        return tenant.kind().equals("Job");
    }
}
