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
import dev.upshift.model.terraform.Ties;
import dev.upshift.model.terraform.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds in-place updates that replace a node group's nodes, and changes that are unsafe in the same apply. */
@AutoService(Explained.class)
public final class NodegroupChanges extends PlanRule {

    public NodegroupChanges() {
        super(
                Subject.TERRAFORM.rule(
                        RuleId.TF_RELEASE_LEFT_BEHIND,
                        "A node group's version changes while its release_version is still an AMI release for the old version.",
                        "Pin a release for the new version."),
                Subject.TERRAFORM.rule(
                        RuleId.TF_REPLACES_NODES,
                        "A new version, release or launch template version is an in-place update in"
                                + " Terraform, but EKS replaces every node.",
                        "Run 'upshift check' to see whether the nodes can be drained."),
                Subject.TERRAFORM.rule(
                        RuleId.TF_ROLLS_FIRST,
                        "The provider replaces a node group's nodes before it changes the scaling"
                                + " configuration or update strategy, so neither change applies to that update.",
                        "Make that change in a separate apply."));
    }

    @Override
    Stream<Finding> check(TerraformPlan plan, Allowances allowed) {
        List<Finding> found = new ArrayList<>();
        plan.all(ResourceKind.NODEGROUP)
                .filter(group -> group.effect() == Effect.UPDATE)
                .forEach(group -> causeOfUpdate(group).ifPresent(cause -> {
                    found.add(replacesNodes(group, cause));
                    Stream.of(scaleDown(group, cause), newStrategy(group, cause), staleRelease(group, plan))
                            .flatMap(Optional::stream)
                            .forEach(found::add);
                }));
        plan.all(ResourceKind.SCALING_GROUP)
                .filter(group -> group.effect() == Effect.UPDATE && group.ties().has(Ties.Mark.REFRESHES_INSTANCES))
                .map(NodegroupChanges::refreshes)
                .forEach(found::add);
        return found.stream();
    }

    private static Finding refreshes(Resource group) {
        return about(Finding.warning(RuleId.TF_REPLACES_NODES), group, "instance_refresh")
                .saying(
                        group.address()
                                + " would start an instance refresh, which replaces all its nodes without draining them.",
                        "Remove its instance_refresh, unless a termination handler drains the nodes.");
    }

    static Optional<Attribute> causeOfUpdate(Resource group) {
        return Stream.of(Attribute.VERSION, Attribute.RELEASE, Attribute.TEMPLATE_VERSION)
                .filter(attribute -> group.shift(attribute).isPresent() || group.isUnknown(attribute))
                .findFirst();
    }

    private static Finding replacesNodes(Resource group, Attribute cause) {
        String what = group.shift(cause)
                .map(shift -> " changes its " + shift + ", which replaces all its nodes.")
                .orElse(" may get a new " + cause + ", which would replace all its nodes.");
        return about(Finding.warning(RuleId.TF_REPLACES_NODES), group, cause)
                .saying(group.address() + what, "Run 'upshift check' to see whether they can be drained.");
    }

    private static Optional<Finding> scaleDown(Resource group, Attribute cause) {
        // With ignore_changes on the desired size, a lower maximum still takes nodes away.
        int running =
                group.before(Attribute.DESIRED_SIZE).flatMap(Value::asCount).orElse(0);
        return Stream.of(Attribute.DESIRED_SIZE, Attribute.MAX_SIZE)
                .flatMap(size -> group.shift(size).stream())
                .filter(shift ->
                        shift.to().asCount().filter(count -> count < running).isPresent())
                .findFirst()
                .map(
                        shift -> about(Finding.blocker(RuleId.TF_ROLLS_FIRST), group, shift.attribute())
                                .saying(
                                        "%s changes its %s, and its %s. The provider replaces every node first, and then scales in without respecting PDBs."
                                                .formatted(group.address(), cause, shift),
                                        "Scale down in a separate apply. If an autoscaler owns the size, name it in ignore_changes."));
    }

    private static Optional<Finding> newStrategy(Resource group, Attribute cause) {
        Function<Optional<Value>, String> meant =
                strategy -> strategy.map(Value::text).orElse("DEFAULT");
        Attribute strategy = Attribute.UPDATE_STRATEGY;
        if (group.isUnknown(strategy)
                || meant.apply(group.before(strategy)).equals(meant.apply(group.after(strategy)))) {
            return Optional.empty();
        }
        return Optional.of(about(Finding.blocker(RuleId.TF_ROLLS_FIRST), group, strategy)
                .saying(
                        "%s changes its %s and its %s. The provider replaces the nodes first, so that update would use the old strategy."
                                .formatted(group.address(), cause, strategy),
                        "Change the strategy in a separate apply, before this one."));
    }

    /** A release that is not set also stays as it was in the plan, so only the configuration tells the two apart. */
    private static Optional<Finding> staleRelease(Resource group, TerraformPlan plan) {
        Set<String> pinned = plan.pinnedReleases();
        if (group.shift(Attribute.VERSION).isEmpty() || (pinned != null && !pinned.contains(group.block()))) {
            return Optional.empty();
        }
        Optional<KubeVersion> to = group.after(Attribute.VERSION).flatMap(Value::asKubeVersion);
        Optional<KubeVersion> from = group.before(Attribute.VERSION).flatMap(Value::asKubeVersion);
        // Bottlerocket's releases have numbers of their own, and may serve both versions.
        return group.after(Attribute.RELEASE)
                .filter(release -> !release.asKubeVersion().equals(to)
                        && (release.asKubeVersion().equals(from)
                                || group.shift(Attribute.RELEASE).isEmpty()))
                .map(release -> about(Finding.warning(RuleId.TF_RELEASE_LEFT_BEHIND), group, Attribute.RELEASE)
                        .saying(
                                "%s gets a new version, but its release_version is %s."
                                        .formatted(group.address(), release),
                                "If the code pins it, pin a release for the new version."));
    }
}
