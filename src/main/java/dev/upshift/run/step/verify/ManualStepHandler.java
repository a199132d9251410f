package dev.upshift.run.step.verify;

import dev.upshift.check.Goals;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Words;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.release.ReleaseVersion;
import dev.upshift.plan.Goal;
import dev.upshift.policy.controller.DroppedApi;
import dev.upshift.policy.karpenter.KarpenterMigration;
import dev.upshift.policy.scheduling.Restarts;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.PodMessages;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.controlplane.UpgradeRecorder;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Observes a step that the user must carry out, until the cluster shows its goal. While EKS carries out a version
 * change, this follows the update like one that Upshift requested.
 */
public final class ManualStepHandler implements Handler, Goal.Visitor<StepState> {
    private final StepContext context;
    private final Goal asked;
    private @Nullable UpgradeRecorder recorder;

    public ManualStepHandler(StepContext context, Goal asked) {
        this.context = context;
        this.asked = asked;
    }

    @Override
    public StepState observe() {
        return asked.accept(this);
    }

    @Override
    public StepState back(Goal.Back goal) {
        return goal.to().accept(this);
    }

    @Override
    public StepState controlPlaneAt(Goal.ControlPlaneAt goal) {
        if (recorder == null) {
            recorder = new UpgradeRecorder(context, goal.version());
        }
        StepState state = following(UpdateSubject.CLUSTER, params -> goesBeyond(goal.version(), params));
        return state instanceof StepState.NeedsOperator && recorder.isDue()
                ? new StepState.Due(recorder::write)
                : state;
    }

    @Override
    public StepState kubeletsAt(Goal.KubeletsAt goal) {
        String name = goal.nodes().name();
        return name != null && goal.nodes().compute() == Compute.MANAGED
                ? following(UpdateSubject.nodegroup(name), params -> goesBeyond(goal.version(), params))
                : ofVersions();
    }

    @Override
    public StepState imageAt(Goal.ImageAt goal) {
        StepState state = kubeletsAt(goal.bare());
        return state instanceof StepState.Done
                ? stateOf(goal.image()
                        .shortfallIn(
                                context.nodegroup(goal.nodegroup()),
                                context.live().history().of(UpdateSubject.nodegroup(goal.nodegroup()))))
                : state;
    }

    @Override
    public StepState addonAt(Goal.AddonAt goal) {
        return following(
                UpdateSubject.addon(goal.name()),
                params -> params.addonVersion() != null
                        && context.direction().fallsShort(goal.version(), params.addonVersion()));
    }

    @Override
    public StepState sited(Goal.Sited goal) {
        PodTemplateOwner subject = context.live().templated(goal.workload()).orElse(null);
        if (subject != null && !goal.siting().holdsFor(subject.template())) {
            return new StepState.NeedsOperator(
                    "The pod template of " + goal.workload() + " does not have the required edit yet.");
        }
        boolean stranded = subject instanceof Workload workload
                && !Restarts.replacesPods(workload)
                && context.live().podsOf(workload.ref()).stream()
                        .anyMatch(pod -> pod.isActive() && !goal.siting().holdsFor(pod.spec()));
        return stranded
                ? new StepState.NeedsOperator("Pods of " + goal.workload() + " have not been replaced yet.")
                : StepState.DONE;
    }

    @Override
    public StepState vacated(Goal.Vacated goal) {
        boolean there = context.live().podsOnProfile(goal.profile()).stream()
                .anyMatch(pod -> pod.controllerOrSelf().equals(goal.tenant()));
        return there ? new StepState.NeedsOperator(goal.tenant() + " is still on Fargate.") : StepState.DONE;
    }

    /** The user is asked to delete the resource only if that would terminate no pod. */
    @Override
    public StepState deleted(Goal.Deleted goal) {
        ObjectRef resource = goal.resource();
        String name = resource.name();
        boolean isProfile = resource.is(ObjectKind.FARGATE_PROFILE);
        Optional<Status> status = isProfile
                ? context.eks().fargateProfiles().stream()
                        .filter(profile -> profile.name().equals(name))
                        .map(FargateProfile::status)
                        .findFirst()
                : context.eks().nodegroup(name).map(Nodegroup::status);
        if (status.isEmpty()) {
            return StepState.DONE;
        }
        if (status.get() == Status.DELETING) {
            return new StepState.Running("EKS is deleting " + resource + ".");
        }
        List<Pod> left = isProfile
                ? context.live().podsOnProfile(name)
                : context.live().podsToDrainFrom(context.live().nodesOfGroup(name));
        return left.isEmpty()
                ? new StepState.NeedsOperator(resource + " still exists.")
                : new StepState.Failed(PodMessages.refusal(resource, left));
    }

    @Override
    public StepState componentAt(Goal.ComponentAt goal) {
        return stateOf(context.live()
                .versionOf(goal.name())
                .filter(running -> running.precedes(goal.version()))
                .map(running -> goal.name() + " is still at " + running + ".")
                .or(() -> context.live().workloads().values().stream()
                        .filter(workload -> context.catalog().runs(goal.name(), workload.template())
                                && workload.rollout().state() != Workload.RolloutState.FINISHED)
                        .findFirst()
                        .map(workload -> workload.ref() + " has not finished its rollout.")));
    }

    @Override
    public StepState appAt(Goal.AppAt goal) {
        String release = "The Helm release " + goal.release().path();
        Revision deployed =
                context.ports().helmStorage().history(goal.release()).deployed().orElse(null);
        if (deployed == null) {
            return new StepState.NeedsOperator(release + " has no deployed revision.");
        }
        return goal.version().isSameAs(new ReleaseVersion(deployed.chartVersion()))
                ? StepState.DONE
                : new StepState.NeedsOperator(release + " is still at " + deployed.chartVersion() + ".");
    }

    @Override
    public StepState apiUnused(Goal.ApiUnused goal) {
        Inventory inventory =
                context.live().evidence(List.of(Inventory.Part.values())).inventory();
        return stateOf(context.catalog()
                .components()
                .withOldApi(goal.apiVersion())
                .map(component -> DroppedApi.usersOf(goal.apiVersion(), component, inventory))
                .filter(users -> !users.isEmpty())
                .map(users -> "These still use " + goal.apiVersion() + ": " + Words.some(users) + "."));
    }

    @Override
    public StepState roleAllows(Goal.RoleAllows goal) {
        List<String> denied = context.ports()
                .iam()
                .simulate(goal.workload(), goal.roleArn(), goal.actions())
                .denied();
        return denied.isEmpty()
                ? StepState.DONE
                : new StepState.NeedsOperator(goal.roleArn() + " still lacks " + Words.some(denied) + ".");
    }

    @Override
    public StepState karpenterMigrated(Goal.KarpenterMigrated goal) {
        return stateOf(
                KarpenterMigration.unfinished(
                                context.kube().crds(),
                                context.ports().karpenter().nodePools())
                        .stream()
                        .findFirst());
    }

    /** @param isLater whether an update goes beyond the goal, and so belongs to a later step */
    private StepState following(UpdateSubject subject, Predicate<Update.Params> isLater) {
        return context.live().history().of(subject).stream()
                .filter(update -> update.isRunning() && !isLater.test(update.params()))
                .findFirst()
                .<StepState>map(StepState.Running::following)
                .orElseGet(this::ofVersions);
    }

    private boolean goesBeyond(KubeVersion wanted, Update.Params params) {
        return params.version() != null && context.direction().fallsShort(wanted, params.version());
    }

    private StepState ofVersions() {
        return stateOf(Goals.shortfall(asked, context.live().evidence()));
    }

    private static StepState stateOf(Optional<String> shortfall) {
        return shortfall.<StepState>map(StepState.NeedsOperator::new).orElse(StepState.DONE);
    }
}
