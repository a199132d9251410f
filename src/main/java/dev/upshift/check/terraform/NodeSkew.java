package dev.upshift.check.terraform;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.model.terraform.TerraformPlan;
import dev.upshift.model.terraform.Value;
import dev.upshift.policy.SkewPolicy;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Checks the version skew between node groups and their control plane, during and after a Terraform apply. */
@AutoService(Explained.class)
public final class NodeSkew implements PlanRule {
    static final String SKEW = "tf-node-skew";
    private static final String NODES_LEFT_BEHIND = "tf-nodes-left-behind";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.TERRAFORM.rule(
                        SKEW,
                        "A node group would be newer than its control plane, or further behind than Kubernetes"
                                + " allows. Terraform changes the cluster first.",
                        "Update the node group in a separate apply."),
                Subject.TERRAFORM.rule(
                        NODES_LEFT_BEHIND,
                        "The control plane is upgraded, and a node group stays at an older version.",
                        "Upgrade the node group too, in this apply or the next."));
    }

    @Override
    public Stream<Finding> check(TerraformPlan plan, Allowances allowed) {
        return plan.all(ResourceKind.NODEGROUP)
                .filter(group -> group.managed() && group.effect() != Effect.DESTROY)
                .flatMap(group -> plan.clusterOf(group).flatMap(cluster -> judge(group, cluster)).stream());
    }

    private static Optional<Finding> judge(Resource group, Resource cluster) {
        Value serverShown = cluster.after(Attribute.VERSION).orElse(null);
        KubeVersion server =
                cluster.after(Attribute.VERSION).flatMap(Value::asKubeVersion).orElse(null);
        boolean hops = cluster.shift(Attribute.VERSION).isPresent();
        if (serverShown == null
                || server == null
                || !(hops
                        || group.effect() == Effect.CREATE
                        || group.shift(Attribute.VERSION).isPresent())) {
            return Optional.empty();
        }
        // A node group depends on its cluster, so it still has its old version when the control plane has changed.
        Predicate<KubeVersion> isAhead = kubelet -> kubelet.isAfter(server);
        Predicate<KubeVersion> isTooOld = kubelet -> kubelet.isBefore(server) && !SkewPolicy.allows(server, kubelet);
        Optional<Value> after = group.after(Attribute.VERSION);
        Optional<Value> meanwhile = group.before(Attribute.VERSION).filter(unused -> hops);
        Function<Value, String> beside = kubelet -> "%s would have the version %s with a control plane at %s"
                .formatted(group.address(), kubelet, serverShown);
        return where(after, isAhead)
                .map(kubelet -> about(Finding.blocker(SKEW), group)
                        .saying(
                                beside.apply(kubelet) + ". No kubelet may be newer than its control plane.",
                                "Upgrade the control plane first, or roll back the node group first."))
                .or(() -> where(after, isTooOld)
                        .or(() -> where(meanwhile, isTooOld))
                        .map(kubelet -> about(Finding.blocker(SKEW), group)
                                .saying(
                                        beside.apply(kubelet) + ", further behind than Kubernetes allows.",
                                        "Upgrade the node group first, in a separate apply.")))
                .or(() -> where(meanwhile, isAhead)
                        .map(kubelet -> about(Finding.warning(SKEW), group)
                                .saying(
                                        beside.apply(kubelet)
                                                + ", since Terraform changes the cluster first. EKS may refuse that.",
                                        "Roll back the node group first, in a separate apply.")))
                .or(() -> where(after, kubelet -> kubelet.isBefore(server))
                        .map(kubelet -> about(Finding.warning(NODES_LEFT_BEHIND), group)
                                .saying(
                                        beside.apply(kubelet) + ".",
                                        "Upgrade the node group too, in this apply or the next.")));
    }

    private static Optional<Value> where(Optional<Value> version, Predicate<KubeVersion> test) {
        return version.filter(value -> value.asKubeVersion().filter(test).isPresent());
    }

    private static Finding.Builder about(Finding.Builder finding, Resource group) {
        return PlanRule.about(finding, group, Attribute.VERSION);
    }
}
