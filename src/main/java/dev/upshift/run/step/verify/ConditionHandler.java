package dev.upshift.run.step.verify;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Words;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.release.ReleaseVersion;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.Goal;
import dev.upshift.policy.controller.DroppedApi;
import dev.upshift.policy.karpenter.KarpenterMigration;
import dev.upshift.policy.scheduling.Restarts;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.PodMessages;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import java.util.List;
import java.util.Optional;

/** Observes a manual step whose goal is a condition, such as an edited pod template or a deleted node group. */
public record ConditionHandler(StepContext context, Goal.Condition goal) implements Handler {
    @Override
    public StepState observe() {
        if (goal instanceof Goal.Sited sited) {
            return stateOf(sited);
        }
        if (goal instanceof Goal.Vacated vacated) {
            boolean there = context.live().podsOnProfile(vacated.profile()).stream()
                    .anyMatch(pod -> pod.controllerOrSelf().equals(vacated.tenant()));
            return there ? new StepState.NeedsOperator(vacated.tenant() + " is still on Fargate.") : StepState.DONE;
        }
        if (goal instanceof Goal.Deleted deleted) {
            return stateOf(deleted.resource());
        }
        return shortfallOfController()
                .<StepState>map(StepState.NeedsOperator::new)
                .orElse(StepState.DONE);
    }

    private Optional<String> shortfallOfController() {
        if (goal instanceof Goal.ComponentAt at) {
            return context.live()
                    .versionOf(at.name())
                    .filter(running -> running.precedes(at.version()))
                    .map(running -> at.name() + " is still at " + running + ".")
                    .or(() -> context.live().workloads().values().stream()
                            .filter(workload -> context.inspection().catalog().runs(at.name(), workload.template())
                                    && workload.rollout().state() != Workload.RolloutState.FINISHED)
                            .findFirst()
                            .map(workload -> workload.ref() + " has not finished its rollout."));
        }
        if (goal instanceof Goal.AppAt app) {
            Revision deployed =
                    context.controllers().history(app.release()).deployed().orElse(null);
            if (deployed == null) {
                return Optional.of("The Helm release " + app.release().path() + " has no deployed revision.");
            }
            return app.version().isSameAs(new ReleaseVersion(deployed.chartVersion()))
                    ? Optional.empty()
                    : Optional.of("The Helm release " + app.release().path() + " is still at " + deployed.chartVersion()
                            + ".");
        }
        if (goal instanceof Goal.ApiUnused api) {
            Inventory inventory =
                    context.live().evidence(List.of(Inventory.Part.values())).inventory();
            return context.inspection()
                    .catalog()
                    .components()
                    .withOldApi(api.apiVersion())
                    .map(component -> DroppedApi.usersOf(api.apiVersion(), component, inventory))
                    .filter(users -> !users.isEmpty())
                    .map(users -> "These still use " + api.apiVersion() + ": " + Words.some(users) + ".");
        }
        if (goal instanceof Goal.RoleAllows role) {
            List<String> denied = context.ports()
                    .roles()
                    .simulate(role.workload(), role.roleArn(), role.actions())
                    .denied();
            return denied.isEmpty()
                    ? Optional.empty()
                    : Optional.of(role.roleArn() + " still lacks " + Words.some(denied) + ".");
        }
        return KarpenterMigration.unfinished(
                        context.controllers().crds(), context.controllers().nodePools())
                .stream()
                .findFirst();
    }

    private StepState stateOf(Goal.Sited sited) {
        PodTemplateOwner subject = context.live().templated(sited.workload()).orElse(null);
        if (subject != null && !sited.siting().holdsFor(subject.template())) {
            return new StepState.NeedsOperator(
                    "The pod template of " + sited.workload() + " does not have the required edit yet.");
        }
        boolean stranded = subject instanceof Workload workload
                && !Restarts.replacesPods(workload)
                && context.live().podsOf(workload.ref()).stream()
                        .anyMatch(pod -> pod.isActive() && !sited.siting().holdsFor(pod.spec()));
        return stranded
                ? new StepState.NeedsOperator("Pods of " + sited.workload() + " have not been replaced yet.")
                : StepState.DONE;
    }

    /** The user is asked to delete the resource only if that would terminate no pod. */
    private StepState stateOf(ObjectRef resource) {
        String name = resource.name();
        boolean isProfile = resource.equals(FargateProfile.refOf(name));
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
                : context.live().tenantsOf(context.live().nodesOf(new DrainTarget.Managed(name)));
        return left.isEmpty()
                ? new StepState.NeedsOperator(resource + " still exists.")
                : new StepState.Failed(PodMessages.refusal(resource, left));
    }

    @Override
    public void advance() {
        throw new IllegalStateException("Upshift never carries out a manual step");
    }
}
