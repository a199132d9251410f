package dev.upshift.plan.planner;

import static dev.upshift.model.UpshiftException.usage;
import static java.util.Objects.requireNonNullElse;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.ManualStepInstructions;
import dev.upshift.plan.planner.draft.PlanInputs;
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
import java.util.function.Predicate;

/** Plans the migration of workloads from a Fargate profile to EC2, and back. */
public final class FargatePlanner {

    private static final String EC2_ANNOTATION = PlacementPatch.ANNOTATION + ": " + PlacementPatch.EC2_VALUE;

    private final Draft draft;
    private final ClusterIndex index;

    public FargatePlanner(Catalog catalog, Snapshot snapshot, PlanInputs inputs) {
        draft = Draft.forMoves(catalog, snapshot, inputs);
        index = draft.index();
        draft.relyOn(Source.Type.CRON_JOBS, Source.Type.SERVICES);
    }

    public Plan leave(LeaveFargateOptions options) {
        FargateProfileWorkloads onProfile = new FargateProfileWorkloads(draft, options.profile());
        Nodegroup group = index.requireGroup(options.destination().nodegroup());
        options.destination().requireLabelOn(group, index);
        List<PodTemplateOwner> moving = onProfile.workloads(options.workloads());
        if (moving.isEmpty() && !options.deletesProfile()) {
            throw usage(
                    "Fargate profile " + options.profile() + " has no workload to move.",
                    "Remove --keep-profile to delete the profile.");
        }
        if (options.testsDns() && moving.stream().noneMatch(onProfile::isCoreDns)) {
            throw usage("This plan does not move CoreDNS, so --test-dns would have no effect.", "Remove the option.");
        }
        if (!moving.isEmpty()) {
            draft.relyOn(Source.Type.FARGATE_LOGGING, Source.Type.ADDON_SCHEMA);
            Ec2Differences.of(draft, group, moving).forEach(draft::note);
            writeMoves(options, onProfile, group, moving);
        }
        onProfile.others().forEach(controller -> draft.note(leftBehind(controller, options)));
        if (options.deletesProfile()) {
            writeDeletion(onProfile);
        }
        return draft.finish(Plan.Operation.LEAVE_FARGATE);
    }

    /** @param only {@code NAMESPACE/NAME} of the workloads to move back, or empty for all */
    public Plan undo(String profile, List<String> only) {
        List<PodTemplateOwner> returning = new ArrayList<>(new FargateProfileWorkloads(draft, profile).departed(only));
        if (returning.isEmpty()) {
            throw usage(
                    "Upshift has not moved any workload off Fargate profile " + profile + ".",
                    "If a workload was moved in another way, name it with --workload.");
        }
        Collections.reverse(returning);
        Ec2Differences.missingGates(index, returning).forEach(draft::note);
        StageDraft stage = draft.beginStage("return");
        WorkloadMoves moves = new WorkloadMoves(draft);
        for (PodTemplateOwner workload : returning) {
            PlacementPatch made = requireNonNullElse(workload.leftFargate(), PlacementPatch.TO_EC2);
            stage.inTurn(moves.move(
                    workload,
                    made.opposite(),
                    null,
                    "Moves " + workload.ref() + " back to Fargate profile " + profile + "."));
        }
        stage.end(index.version());
        return draft.finish(Plan.Operation.RETURN_TO_FARGATE);
    }

    private void writeMoves(
            LeaveFargateOptions options,
            FargateProfileWorkloads onProfile,
            Nodegroup group,
            List<PodTemplateOwner> moving) {
        StageDraft stage = draft.beginStage("move");
        Canaries canaries = new Canaries(draft, group);
        WorkloadMoves moves = new WorkloadMoves(draft);
        stage.then(TaskChain.EMPTY.within(canaries.onEc2(onProfile.profile(), moving.get(0))));
        if (options.pins()) {
            options.destination().advice().ifPresent(draft::note);
        }
        for (PodTemplateOwner workload : moving) {
            PlacementPatch placement =
                    options.pins() ? pinned(workload, options.destination().pin()) : PlacementPatch.TO_EC2;
            List<TaskChain> chains = moves.move(
                    workload,
                    placement,
                    group.name(),
                    "Moves " + workload.ref() + " off Fargate profile " + options.profile() + ".");
            stage.then(chains.get(0));
            if (options.testsDns()
                    && moving.stream().filter(onProfile::isCoreDns).findFirst().equals(Optional.of(workload))) {
                stage.then(TaskChain.EMPTY.within(canaries.resolvingNames(workload.namespace())));
            }
            // The steps that make the edit permanent come after the test, because a failed test may revert the edit.
            stage.inTurn(chains.subList(1, chains.size()));
        }
        stage.end(index.version());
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
                ? PlacementPatch.TO_EC2
                : new PlacementPatch(PlacementPatch.Platform.EC2, present, pin);
    }

    private void writeDeletion(FargateProfileWorkloads onProfile) {
        String profile = onProfile.profile().name();
        StageDraft stage = draft.beginStage("delete-profile");
        ObjectRef ref = FargateProfile.refOf(profile);
        Owner owner = index.ownerOf(ref);
        stage.then(vacating(onProfile, controller -> !isJob(controller)));
        // Upshift's own deletion waits for Jobs.
        stage.then(vacating(onProfile, controller -> isJob(controller) && owner != Owner.UPSHIFT));
        Action deletion =
                ManualStepInstructions.deletion(owner, ref, new MigrationAction.DeleteFargateProfile(profile));
        stage.then(Task.of("profile/" + profile, deletion, Estimates.DELETION)
                .because("Deletes the Fargate profile, after checking again that no pod runs on it.")
                .irreversibly("After the profile is deleted, no plan can move the workloads back to Fargate."));
        stage.end(index.version());
    }

    private static List<TaskChain> vacating(FargateProfileWorkloads onProfile, Predicate<ObjectRef> which) {
        return onProfile.others().stream()
                .filter(which)
                .map(controller -> TaskChain.of(vacating(onProfile.profile().name(), controller)))
                .toList();
    }

    private static Task vacating(String profile, ObjectRef controller) {
        String instruction = controller.is(ObjectKind.POD)
                ? "Delete the pod. If it is still needed, create it again with this annotation:"
                : "Let the pods of " + controller + " finish, or recreate them with this annotation:";
        List<String> edit = List.of(instruction, "  " + EC2_ANNOTATION);
        return Task.of(
                        "vacate/" + controller.path() + "/" + controller.kind().toLowerCase(Locale.ROOT),
                        new Action.Handoff(Owner.OPERATOR, new Goal.Vacated(profile, controller), edit),
                        Estimates.PATCH)
                .because("EKS would delete these pods with the profile, and Upshift cannot move them.");
    }

    private static Finding leftBehind(ObjectRef controller, LeaveFargateOptions options) {
        String consequence = isJob(controller)
                ? " The profile is deleted only after the Job has finished."
                : " The profile is deleted only after these pods have left it.";
        return Finding.warning(RuleId.LEFT_ON_FARGATE)
                .about(controller)
                .saying(
                        controller + " runs on Fargate profile " + options.profile()
                                + ", and Upshift cannot move it by editing a pod template."
                                + (options.deletesProfile() ? consequence : ""),
                        isJob(controller)
                                ? "Wait for the Job to finish."
                                : "Recreate its pods with the annotation " + EC2_ANNOTATION + ".");
    }

    private static boolean isJob(ObjectRef controller) {
        return controller.is(ObjectKind.JOB);
    }
}
