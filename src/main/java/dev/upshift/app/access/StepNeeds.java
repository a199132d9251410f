package dev.upshift.app.access;

import dev.upshift.model.ObjectKind;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.EveryAction;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Step;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The permissions that each action needs. A new action does not compile until it is listed here.
 *
 * @param iam missing where only the Kubernetes permissions are wanted
 */
record StepNeeds(@Nullable IamNeeds iam) implements EveryAction<Stream<Need>> {
    static final StepNeeds KUBERNETES_ONLY = new StepNeeds(null);

    /** Terraform changes AWS with its provider's credentials, which need not be the caller's. */
    Stream<Need> of(Step step) {
        return step.action().accept(step.goesThroughTerraform() ? KUBERNETES_ONLY : this);
    }

    private Stream<Need> aws(Function<IamNeeds, Stream<Need>> needs) {
        return iam == null ? Stream.empty() : needs.apply(iam);
    }

    private static Stream<Need> backedUp(Stream<Need> needs) {
        return Stream.concat(needs, RbacNeeds.backups());
    }

    @Override
    public Stream<Need> upgradeControlPlane(Action.UpgradeControlPlane action) {
        return aws(iam -> iam.updateCluster("eks:UpdateClusterVersion"));
    }

    @Override
    public Stream<Need> rollBackControlPlane(Action.RollBackControlPlane action) {
        return aws(iam -> iam.updateCluster("eks:UpdateClusterVersion"));
    }

    @Override
    public Stream<Need> enableExtendedSupport(Action.EnableExtendedSupport action) {
        return aws(iam -> iam.updateCluster("eks:UpdateClusterConfig"));
    }

    @Override
    public Stream<Need> updateAddon(Action.UpdateAddon action) {
        return backedUp(aws(iam -> iam.updateAddon(action.name())));
    }

    @Override
    public Stream<Need> adoptAddon(Action.AdoptAddon action) {
        return backedUp(aws(iam -> iam.createAddon(action.serviceAccountRoleArn())));
    }

    @Override
    public Stream<Need> rollNodegroup(Action.RollNodegroup action) {
        return backedUp(aws(iam -> Stream.concat(
                iam.createTemplateVersionFor(action.image()),
                iam.updateNodegroupVersion(action.name(), action.image().template()))));
    }

    @Override
    public Stream<Need> setUpdateConfig(Action.SetUpdateConfig action) {
        return aws(iam -> iam.configureNodegroup(action.nodegroup()));
    }

    @Override
    public Stream<Need> restartWorkload(Action.RestartWorkload action) {
        return Stream.of(RbacNeeds.onWorkload("patch", action.workload()));
    }

    @Override
    public Stream<Need> awaitNodes(Action.AwaitNodes action) {
        return Stream.empty();
    }

    @Override
    public Stream<Need> handoff(Action.Handoff action) {
        return Stream.empty();
    }

    @Override
    public Stream<Need> runHook(Action.RunHook action) {
        return Stream.empty();
    }

    @Override
    public Stream<Need> soak(Action.Soak action) {
        return Stream.empty();
    }

    @Override
    public Stream<Need> verify(Action.Verify action) {
        return Stream.empty();
    }

    @Override
    public Stream<Need> scaleNodegroup(Action.ScaleNodegroup action) {
        return Stream.concat(
                aws(iam -> iam.configureNodegroup(action.nodegroup())),
                action.empties() ? Stream.of(RbacNeeds.CORDON, RbacNeeds.DELETE_PODS) : Stream.empty());
    }

    @Override
    public Stream<Need> scaleWorkload(Action.ScaleWorkload action) {
        return Stream.of(RbacNeeds.onWorkload("patch", action.workload()));
    }

    @Override
    public Stream<Need> setFailurePolicy(Action.SetFailurePolicy action) {
        return Stream.of("get", "patch")
                .map(verb -> RbacNeeds.onWebhooks(verb, action.webhook().configuration()));
    }

    @Override
    public Stream<Need> setInstanceType(Action.SetInstanceType action) {
        return aws(iam -> Stream.concat(
                Stream.of(iam.createTemplateVersion(action.source())),
                iam.updateNodegroupVersion(action.nodegroup(), action.source())));
    }

    @Override
    public Stream<Need> reserveCapacity(Action.ReserveCapacity action) {
        return aws(IamNeeds::reserveCapacity);
    }

    @Override
    public Stream<Need> releaseCapacity(Action.ReleaseCapacity action) {
        return aws(iam -> Stream.of(iam.cancelReservation()));
    }

    @Override
    public Stream<Need> setCanary(MigrationAction.SetCanary action) {
        return Stream.of(RbacNeeds.inNamespace(
                action.present() ? "create" : "delete",
                "apps",
                "deployments",
                action.canary().namespace()));
    }

    @Override
    public Stream<Need> setPace(MigrationAction.SetPace action) {
        return Stream.of(RbacNeeds.onWorkload("patch", action.workload()));
    }

    @Override
    public Stream<Need> moveWorkload(MigrationAction.MoveWorkload action) {
        return action.handedOff()
                ? Stream.empty()
                : Stream.of("get", "patch").map(verb -> RbacNeeds.onWorkload(verb, action.workload()));
    }

    @Override
    public Stream<Need> annotateAddon(MigrationAction.AnnotateAddon action) {
        return backedUp(aws(iam -> iam.updateAddon(action.name())));
    }

    @Override
    public Stream<Need> deleteFargateProfile(MigrationAction.DeleteFargateProfile action) {
        return backedUp(aws(iam -> Stream.of(iam.deleteFargateProfile(action.name()))));
    }

    @Override
    public Stream<Need> createNodegroup(MigrationAction.CreateNodegroup action) {
        return aws(iam -> iam.createNodegroup(action));
    }

    @Override
    public Stream<Need> setCordon(MigrationAction.SetCordon action) {
        return Stream.of(RbacNeeds.CORDON);
    }

    @Override
    public Stream<Need> setFrozen(MigrationAction.SetFrozen action) {
        return aws(iam -> iam.configureNodegroup(action.nodegroup()));
    }

    @Override
    public Stream<Need> setScalingGroup(MigrationAction.SetScalingGroup action) {
        return aws(iam -> iam.updateScalingGroup(action.name()));
    }

    @Override
    public Stream<Need> drainNodes(MigrationAction.DrainNodes action) {
        Stream<Need> evictions = Stream.concat(action.tenants().stream(), action.losses().stream())
                .map(tenant -> RbacNeeds.inNamespace("create", "", "pods/eviction", tenant.namespace()));
        // A Deployment with one replica is restarted, so that it does not go down.
        Stream<Need> restarts = action.tenants().stream()
                .filter(tenant -> tenant.is(ObjectKind.DEPLOYMENT))
                .map(tenant -> RbacNeeds.onWorkload("patch", tenant).perhaps());
        Stream<Need> instances = action.pool() instanceof DrainTarget.Outdated outdated
                ? aws(iam -> Stream.of(iam.terminateIn(outdated.scalingGroup())))
                : Stream.empty();
        Stream<Need> marks = action.first() == null ? Stream.empty() : Stream.of(RbacNeeds.GET_NODES);
        Stream<Need> drifted = action.pool() instanceof DrainTarget.Drifted
                ? Stream.of(
                        RbacNeeds.inCluster("list", "karpenter.sh", "nodeclaims", null),
                        RbacNeeds.inCluster("delete", "", "nodes", null))
                : Stream.empty();
        return Stream.of(Stream.of(RbacNeeds.CORDON), evictions, restarts, instances, marks, drifted)
                .flatMap(Function.identity());
    }

    @Override
    public Stream<Need> deleteNodegroup(MigrationAction.DeleteNodegroup action) {
        return backedUp(aws(iam -> Stream.of(iam.deleteNodegroup(action.name()))));
    }

    @Override
    public Stream<Need> setCanaryNodes(CanaryAction.SetCanaryNodes action) {
        return Stream.of(RbacNeeds.CORDON, RbacNeeds.GET_NODES);
    }

    @Override
    public Stream<Need> setTemporaryNodegroup(CanaryAction.SetTemporaryNodegroup action) {
        return action.present()
                ? aws(iam -> iam.createTemporaryNodegroup(action))
                : backedUp(Stream.concat(
                        Stream.of(RbacNeeds.CORDON, RbacNeeds.DELETE_PODS),
                        aws(iam -> Stream.of(iam.deleteNodegroup(action.name())))));
    }

    @Override
    public Stream<Need> setCanaryTaints(CanaryAction.SetCanaryTaints action) {
        return Stream.of(RbacNeeds.CORDON, RbacNeeds.GET_NODES);
    }

    @Override
    public Stream<Need> confirmCanary(CanaryAction.ConfirmCanary action) {
        return Stream.empty();
    }

    @Override
    public Stream<Need> setMoveTrial(CanaryAction.SetMoveTrial action) {
        return Stream.concat(
                Stream.of(RbacNeeds.CORDON, RbacNeeds.GET_NODES, RbacNeeds.DELETE_PODS),
                aws(iam -> Stream.ofNullable(action.replacement()).map(iam::deleteNodegroup)));
    }

    @Override
    public Stream<Need> promoteCanary(CanaryAction.PromoteCanary action) {
        return Stream.of(RbacNeeds.CORDON);
    }

    @Override
    public Stream<Need> upgradeCrds(ControllerChange.UpgradeCrds action) {
        Need patch = RbacNeeds.inCluster("patch", "apiextensions.k8s.io", "customresourcedefinitions", null);
        return backedUp(Stream.concat(
                Stream.of(patch), Stream.ofNullable(action.release()).flatMap(RbacNeeds::helm)));
    }

    @Override
    public Stream<Need> upgradeController(ControllerChange.UpgradeController action) {
        return backedUp(Stream.concat(
                Stream.of(RbacNeeds.onWorkload("patch", action.workload())), RbacNeeds.helm(action.release())));
    }

    @Override
    public Stream<Need> setDriftHold(ControllerChange.SetDriftHold action) {
        return Stream.of(RbacNeeds.onNodePool("patch", action.nodePool()));
    }

    @Override
    public Stream<Need> setPoolEmpty(ControllerChange.SetPoolEmpty action) {
        return Stream.of(
                RbacNeeds.onNodePool("patch", action.nodePool()),
                RbacNeeds.CORDON,
                RbacNeeds.DELETE_PODS,
                RbacNeeds.inCluster("delete", "", "nodes", null));
    }

    @Override
    public Stream<Need> uncordonPool(ControllerChange.UncordonPool action) {
        return Stream.of(RbacNeeds.CORDON);
    }

    @Override
    public Stream<Need> setAmis(ControllerChange.SetAmis action) {
        return Stream.of(RbacNeeds.inCluster("patch", "karpenter.k8s.aws", "ec2nodeclasses", action.nodeClass()));
    }

    @Override
    public Stream<Need> setTestPool(ControllerChange.SetTestPool action) {
        return Stream.of(
                RbacNeeds.onNodePool("get", action.like()),
                action.present()
                        ? RbacNeeds.onNodePool("create", null)
                        : RbacNeeds.onNodePool("delete", action.nodePool()));
    }
}
