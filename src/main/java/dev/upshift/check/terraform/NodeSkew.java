package dev.upshift.check.terraform;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.model.terraform.TerraformPlan;
import dev.upshift.model.terraform.Value;
import dev.upshift.policy.SkewPolicy;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Checks the version skew between node groups and their control plane, during and after a Terraform apply. */
@AutoService(Explained.class)
public final class NodeSkew extends PlanRule {

    public NodeSkew() {
        super(
                Subject.TERRAFORM.rule(
                        RuleId.TF_NODE_SKEW,
                        "A node group would be newer than its control plane, or further behind than Kubernetes"
                                + " allows. Terraform changes the cluster first.",
                        "Update the node group in a separate apply."),
                Subject.TERRAFORM.rule(
                        RuleId.TF_NODES_LEFT_BEHIND,
                        "The control plane is upgraded, and a node group stays at an older version.",
                        "Upgrade the node group too, in this apply or the next."));
    }

    @Override
    Stream<Finding> check(TerraformPlan plan, Allowances allowed) {
        return plan.all(ResourceKind.NODEGROUP)
                .filter(group -> group.managed() && group.effect() != Effect.DESTROY)
                .flatMap(group -> plan.clusterOf(group).flatMap(cluster -> judge(group, cluster)).stream());
    }

    private static Optional<Finding> judge(Resource group, Resource cluster) {
        Optional<Value> shown = cluster.after(Attribute.VERSION);
        KubeVersion server = shown.flatMap(Value::asKubeVersion).orElse(null);
        boolean moves = cluster.shift(Attribute.VERSION).isPresent();
        boolean changes = moves
                || group.effect() == Effect.CREATE
                || group.shift(Attribute.VERSION).isPresent();
        if (server == null || !changes) {
            return Optional.empty();
        }
        Predicate<KubeVersion> isTooOld = kubelet -> SkewPolicy.isTooOld(kubelet, server);
        Optional<Value> after = group.after(Attribute.VERSION);
        // A node group depends on its cluster, so it still has its old version when the control plane has changed.
        Optional<Value> meanwhile = moves ? group.before(Attribute.VERSION) : Optional.empty();
        Function<Value, String> beside = kubelet -> "%s would have the version %s with a control plane at %s"
                .formatted(group.address(), kubelet, shown.orElseThrow());
        Finding.Builder blocker = about(Finding.blocker(RuleId.TF_NODE_SKEW), group, Attribute.VERSION);
        Finding.Builder warning = about(Finding.warning(RuleId.TF_NODE_SKEW), group, Attribute.VERSION);
        Finding.Builder behind = about(Finding.warning(RuleId.TF_NODES_LEFT_BEHIND), group, Attribute.VERSION);
        return where(after, server::isBefore)
                .map(kubelet -> blocker.saying(
                        beside.apply(kubelet) + ". No kubelet may be newer than its control plane.",
                        "Upgrade the control plane first, or roll back the node group first."))
                .or(() -> where(after, isTooOld)
                        .or(() -> where(meanwhile, isTooOld))
                        .map(kubelet -> blocker.saying(
                                beside.apply(kubelet) + ", further behind than Kubernetes allows.",
                                "Upgrade the node group first, in a separate apply.")))
                .or(() -> where(meanwhile, server::isBefore)
                        .map(kubelet -> warning.saying(
                                beside.apply(kubelet)
                                        + ", since Terraform changes the cluster first. EKS may refuse that.",
                                "Roll back the node group first, in a separate apply.")))
                .or(() -> where(after, server::isAfter)
                        .map(kubelet -> behind.saying(
                                beside.apply(kubelet) + ".",
                                "Upgrade the node group too, in this apply or the next.")));
    }

    private static Optional<Value> where(Optional<Value> version, Predicate<KubeVersion> test) {
        return version.filter(value -> value.asKubeVersion().filter(test).isPresent());
    }
}
