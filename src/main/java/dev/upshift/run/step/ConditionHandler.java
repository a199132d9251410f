package dev.upshift.run.step;

import dev.upshift.check.Phrases;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Templated;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.release.Tag;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Pool;
import dev.upshift.policy.DroppedApi;
import dev.upshift.policy.KarpenterMigration;
import dev.upshift.policy.Restarts;
import java.util.List;
import java.util.Optional;

/** A handoff whose goal is no version. */
record ConditionHandler(Workbench bench, Goal.Condition goal) implements Handler {
    @Override
    public StepState observe() {
        if (goal instanceof Goal.Sited sited) {
            return stateOf(sited);
        }
        if (goal instanceof Goal.Vacated vacated) {
            boolean there = bench.world().podsOnProfile(vacated.profile()).stream()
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
            return bench.world()
                    .versionOf(at.name())
                    .filter(running -> running.precedes(at.version()))
                    .map(running -> at.name() + " is still at " + running + ".")
                    .or(() -> bench.world().workloads().values().stream()
                            .filter(workload -> bench.inspection().catalog().runs(at.name(), workload.template())
                                    && workload.rollout().state() != Workload.RolloutState.FINISHED)
                            .findFirst()
                            .map(workload -> workload.ref() + " has yet to roll out."));
        }
        if (goal instanceof Goal.AppAt app) {
            Revision deployed =
                    bench.controllers().history(app.release()).deployed().orElse(null);
            if (deployed == null) {
                return Optional.of("The Helm release " + app.release().path() + " has no deployed revision.");
            }
            return app.version().isSameAs(new Tag(deployed.chartVersion()))
                    ? Optional.empty()
                    : Optional.of("The Helm release " + app.release().path() + " is still at " + deployed.chartVersion()
                            + ".");
        }
        if (goal instanceof Goal.ApiUnused api) {
            Inventory inventory =
                    bench.world().evidence(List.of(Inventory.Part.values())).inventory();
            return bench.inspection()
                    .catalog()
                    .components()
                    .withOldApi(api.apiVersion())
                    .map(component -> DroppedApi.usersOf(api.apiVersion(), component, inventory))
                    .filter(users -> !users.isEmpty())
                    .map(users -> "These still use " + api.apiVersion() + ": " + Phrases.some(users) + ".");
        }
        if (goal instanceof Goal.RoleAllows role) {
            List<String> denied = bench.ports()
                    .roles()
                    .simulate(role.workload(), role.roleArn(), role.actions())
                    .denied();
            return denied.isEmpty()
                    ? Optional.empty()
                    : Optional.of(role.roleArn() + " still lacks " + Phrases.some(denied) + ".");
        }
        return KarpenterMigration.unfinished(
                        bench.controllers().crds(), bench.controllers().nodePools())
                .stream()
                .findFirst();
    }

    private StepState stateOf(Goal.Sited sited) {
        Templated subject = bench.world().templated(sited.workload()).orElse(null);
        if (subject != null && !sited.siting().holdsFor(subject.template())) {
            return new StepState.NeedsOperator("The pod template of " + sited.workload() + " lacks the edit.");
        }
        boolean stranded = subject instanceof Workload workload
                && !Restarts.replacesPods(workload)
                && bench.world().podsOf(workload.ref()).stream()
                        .anyMatch(pod -> pod.isActive() && !sited.siting().holdsFor(pod.spec()));
        return stranded
                ? new StepState.NeedsOperator("Pods of " + sited.workload() + " have yet to be replaced.")
                : StepState.DONE;
    }

    /** Its owner is asked only while deleting it would end no pod. */
    private StepState stateOf(ObjectRef resource) {
        String name = resource.name();
        boolean isProfile = resource.equals(FargateProfile.refOf(name));
        Optional<Status> status = isProfile
                ? bench.eks().fargateProfiles().stream()
                        .filter(profile -> profile.name().equals(name))
                        .map(FargateProfile::status)
                        .findFirst()
                : bench.eks().nodegroup(name).map(Nodegroup::status);
        if (status.isEmpty()) {
            return StepState.DONE;
        }
        if (status.get() == Status.DELETING) {
            return new StepState.Running("EKS is deleting " + resource + ".");
        }
        List<Pod> left = isProfile
                ? bench.world().podsOnProfile(name)
                : bench.world().tenantsOf(bench.world().nodesOf(new Pool.Managed(name)));
        return left.isEmpty()
                ? new StepState.NeedsOperator(resource + " is still there.")
                : new StepState.Failed(Occupants.refusal(resource, left));
    }

    @Override
    public void advance() {
        throw new IllegalStateException("A handoff is never ours to make");
    }
}
