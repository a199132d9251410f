package dev.upshift.plan.planner;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Reason;
import dev.upshift.model.Source;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.ManualStepInstructions;
import dev.upshift.plan.planner.draft.PlanInputs;
import dev.upshift.plan.planner.draft.RequiredSources;
import dev.upshift.plan.planner.draft.StageDraft;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.plan.planner.migration.Canaries;
import dev.upshift.plan.planner.migration.Ec2Differences;
import dev.upshift.plan.planner.migration.FargateProfileWorkloads;
import dev.upshift.plan.planner.migration.LeaveFargateOptions;
import dev.upshift.plan.planner.migration.WorkloadMoves;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Plans the migration of workloads from a Fargate profile to EC2, and back. */
public final class FargatePlanner {
    private final Draft draft;
    private final ClusterIndex survey;

    public FargatePlanner(Catalog catalog, Snapshot snapshot, PlanInputs inputs) {
        RequiredSources.requireForMoves(snapshot);
        survey = new ClusterIndex(snapshot, inputs, Direction.UP);
        draft = new Draft(catalog, survey, survey.version(), inputs);
        draft.relyOn(Source.Type.CRON_JOBS, Source.Type.SERVICES);
    }

    public Plan leave(LeaveFargateOptions exit) {
        FargateProfileWorkloads tenants = new FargateProfileWorkloads(draft, exit.profile());
        Nodegroup group = survey.requireGroup(exit.destination().nodegroup());
        exit.destination().requireLabelOn(group, survey);
        List<PodTemplateOwner> moving = tenants.workloads(exit.workloads());
        if (moving.isEmpty() && !exit.deletesProfile()) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "Fargate profile " + exit.profile() + " has no workload to move.",
                    "Remove --keep-profile to delete the profile.");
        }
        if (exit.testsDns() && moving.stream().noneMatch(tenants::isCoreDns)) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "This plan does not move CoreDNS, so --test-dns would have no effect.",
                    "Remove the option.");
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

    /** @param only {@code NAMESPACE/NAME} of the workloads to move back, or empty for all */
    public Plan undo(String profile, List<String> only) {
        List<PodTemplateOwner> returning = new ArrayList<>(new FargateProfileWorkloads(draft, profile).departed(only));
        if (returning.isEmpty()) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "Upshift has not moved any workload off Fargate profile " + profile + ".",
                    "If a workload was moved in another way, name it with --workload.");
        }
        Collections.reverse(returning);
        Ec2Differences.missingGates(survey, returning).forEach(draft::note);
        StageDraft stage = draft.beginStage("return");
        WorkloadMoves moves = new WorkloadMoves(draft);
        for (PodTemplateOwner workload : returning) {
            PlacementPatch made = requireNonNullElse(
                    workload.leftFargate(), new PlacementPatch(PlacementPatch.Platform.EC2, null, null));
            stage.inTurn(moves.move(
                    workload,
                    made.opposite(),
                    null,
                    "Moves " + workload.ref() + " back to Fargate profile " + profile + "."));
        }
        stage.end(survey.version());
        return draft.finish(Plan.Operation.RETURN_TO_FARGATE, null, List.of());
    }

    private void writeMoves(
            LeaveFargateOptions exit, FargateProfileWorkloads tenants, Nodegroup group, List<PodTemplateOwner> moving) {
        StageDraft stage = draft.beginStage("move");
        Canaries canaries = new Canaries(draft, group);
        WorkloadMoves moves = new WorkloadMoves(draft);
        stage.during(List.of(canaries.onEc2(tenants.profile(), moving.get(0))), action -> false, () -> {});
        if (exit.pins()) {
            exit.destination().advice().ifPresent(draft::note);
        }
        for (PodTemplateOwner workload : moving) {
            PlacementPatch siting = exit.pins()
                    ? pinned(workload, exit.destination().pin())
                    : new PlacementPatch(PlacementPatch.Platform.EC2, null, null);
            List<TaskChain> chains = moves.move(
                    workload,
                    siting,
                    group.name(),
                    "Moves " + workload.ref() + " off Fargate profile " + exit.profile() + ".");
            stage.inTurn(chains.subList(0, 1));
            if (exit.testsDns()
                    && moving.stream().filter(tenants::isCoreDns).findFirst().equals(Optional.of(workload))) {
                stage.during(List.of(canaries.resolvingNames(workload.namespace())), action -> false, () -> {});
            }
            // The steps that make the edit permanent come after the test, because a failed test may revert the edit.
            stage.inTurn(chains.subList(1, chains.size()));
        }
        stage.end(survey.version());
    }

    /**
     * A new node selector replaces another value for its key. One that already exists is left out of the patch, so that
     * undoing the move does not remove it.
     */
    private static PlacementPatch pinned(PodTemplateOwner workload, Label pin) {
        Label present = workload.template().nodeTerms().stream()
                .flatMap(term -> term.requirements().stream())
                .filter(asked -> asked.key().equals(pin.key())
                        && asked.operator() == LabelSelector.Operator.IN
                        && asked.values().size() == 1)
                .map(asked -> new Label(asked.key(), asked.values().get(0)))
                .findFirst()
                .orElse(null);
        return pin.equals(present)
                ? new PlacementPatch(PlacementPatch.Platform.EC2, null, null)
                : new PlacementPatch(PlacementPatch.Platform.EC2, present, pin);
    }

    private void writeDeletion(FargateProfileWorkloads tenants) {
        String profile = tenants.profile().name();
        StageDraft stage = draft.beginStage("delete-profile");
        stage.then(tenants.others().stream()
                .filter(tenant -> !isJob(tenant))
                .map(tenant -> TaskChain.of(vacating(profile, tenant)))
                .toList());
        ObjectRef ref = FargateProfile.refOf(profile);
        Owner owner = survey.ownerOf(ref);
        if (owner != Owner.UPSHIFT) {
            stage.then(tenants.others().stream()
                    .filter(FargatePlanner::isJob)
                    .map(job -> TaskChain.of(vacating(profile, job)))
                    .toList());
        }
        Action deletion = owner == Owner.UPSHIFT
                ? new MigrationAction.DeleteFargateProfile(profile)
                : new Action.Handoff(owner, new Goal.Deleted(ref), ManualStepInstructions.deletion(owner, ref));
        stage.inTurn(List.of(TaskChain.of(new Task(
                        "profile/" + profile,
                        deletion,
                        Estimates.DELETION,
                        "Deletes the Fargate profile, after checking again that no pod runs on it.")
                .endingWayBack("After the profile is deleted, no plan can move the workloads back to Fargate."))));
        stage.end(survey.version());
    }

    private static Task vacating(String profile, ObjectRef tenant) {
        List<String> edit = tenant.kind().equals("Pod")
                ? List.of(
                        "Delete the pod. If it is still needed, create it again with this annotation:",
                        "  " + PlacementPatch.ANNOTATION + ": " + PlacementPatch.EC2_VALUE)
                : List.of(
                        "Let the pods of " + tenant + " finish, or recreate them with this annotation:",
                        "  " + PlacementPatch.ANNOTATION + ": " + PlacementPatch.EC2_VALUE);
        return new Task(
                "vacate/" + tenant.path() + "/" + tenant.kind().toLowerCase(Locale.ROOT),
                new Action.Handoff(Owner.OPERATOR, new Goal.Vacated(profile, tenant), edit),
                Estimates.PATCH,
                "EKS would delete these pods with the profile, and Upshift cannot move them.");
    }

    private static Finding leftBehind(ObjectRef tenant, LeaveFargateOptions exit) {
        String consequence = isJob(tenant)
                ? " The profile is deleted only after the Job has finished."
                : " The profile is deleted only after these pods have left it.";
        return Finding.warning("left-on-fargate")
                .about(tenant)
                .saying(
                        tenant + " runs on Fargate profile " + exit.profile()
                                + ", and Upshift cannot move it by editing a pod template."
                                + (exit.deletesProfile() ? consequence : ""),
                        isJob(tenant)
                                ? "Wait for the Job to finish."
                                : "Recreate its pods with the annotation " + PlacementPatch.ANNOTATION + ": "
                                        + PlacementPatch.EC2_VALUE + ".");
    }

    private static boolean isJob(ObjectRef tenant) {
        return tenant.kind().equals("Job");
    }
}
