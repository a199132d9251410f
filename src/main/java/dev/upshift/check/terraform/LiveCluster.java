package dev.upshift.check.terraform;

import static java.util.Objects.requireNonNull;

import dev.upshift.check.eks.UpdateInProgress;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.model.terraform.TerraformPlan;
import dev.upshift.model.terraform.Value;
import dev.upshift.policy.SkewPolicy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks that a Terraform plan starts from the cluster's current state. */
record LiveCluster(Snapshot snapshot) {
    Stream<Finding> check(TerraformPlan plan) {
        String name = snapshot.cluster().name();
        List<Resource> own = plan.resources().stream()
                .filter(resource -> resource.kind().isEks() && resource.belongsTo(name))
                .toList();
        return Stream.of(
                        ClusterIdentity.unexpected(plan, name),
                        own.stream().flatMap(resource -> otherCluster(resource).or(() -> stale(resource)).stream()),
                        own.stream()
                                .filter(resource -> resource.kind() == ResourceKind.CLUSTER)
                                .flatMap(cluster -> nodesOutside(cluster, own)),
                        UpdateInProgress.in(snapshot))
                .flatMap(Function.identity());
    }

    private Optional<Finding> otherCluster(Resource resource) {
        if (resource.kind() != ResourceKind.CLUSTER) {
            return Optional.empty();
        }
        Finding.Builder finding = PlanRule.about(Finding.blocker(RuleId.TF_WRONG_CLUSTER), resource, Attribute.ARN);
        String arn = snapshot.cluster().arn();
        if (resource.effect() == Effect.CREATE) {
            return Optional.of(finding.saying(
                    resource.address() + " would be created, but " + arn + " exists and is not in the Terraform state.",
                    ClusterIdentity.FIX));
        }
        return resource.before(Attribute.ARN)
                .filter(other -> !other.is(arn))
                .map(other -> finding.saying(
                        resource.address() + " has the arn " + other + ", not " + arn + ".", ClusterIdentity.FIX));
    }

    private Optional<Finding> stale(Resource resource) {
        Value planned = resource.before(resource.versionAttribute()).orElse(null);
        UpdateSubject subject = resource.subject().orElse(null);
        Source.Type source = resource.kind() == ResourceKind.ADDON ? Source.Type.ADDONS : Source.Type.NODEGROUPS;
        if (planned == null || subject == null || !snapshot.wasRead(source)) {
            return Optional.empty();
        }
        Optional<String> live = versionOf(subject);
        if (live.filter(planned::is).isPresent()) {
            return Optional.empty();
        }
        String actual = live.map(version -> "EKS reports " + new Value(version, planned.sensitive()))
                .orElse("EKS has no such " + resource.kind().noun());
        return Optional.of(PlanRule.about(Finding.blocker(RuleId.TF_STALE), resource, resource.versionAttribute())
                .saying(
                        "The plan assumes that the %s of %s is %s, but %s."
                                .formatted(resource.versionAttribute(), resource.address(), planned, actual),
                        "Plan again, without -refresh=false."));
    }

    private Optional<String> versionOf(UpdateSubject subject) {
        return switch (subject.kind()) {
            case CLUSTER -> Optional.of(snapshot.cluster().version().toString());
            case NODEGROUP ->
                snapshot.eks()
                        .nodegroup(requireNonNull(subject.name()))
                        .map(group -> group.version().toString());
            case ADDON ->
                snapshot.eks()
                        .addon(requireNonNull(subject.name()))
                        .map(addon -> addon.version().toString());
        };
    }

    /** Node groups in other Terraform states count for the version skew policy too. */
    private Stream<Finding> nodesOutside(Resource cluster, List<Resource> own) {
        Set<UpdateSubject> planned =
                own.stream().flatMap(resource -> resource.subject().stream()).collect(Collectors.toSet());
        return cluster.shift(Attribute.VERSION).stream()
                .flatMap(shift -> snapshot.eks().nodegroups().stream()
                        .filter(group ->
                                !group.amiType().isCustom() && !planned.contains(UpdateSubject.nodegroup(group.name())))
                        .filter(group -> shift.to()
                                .asKubeVersion()
                                .filter(to -> !SkewPolicy.allows(to, group.version()))
                                .isPresent())
                        .map(group -> PlanRule.about(Finding.blocker(RuleId.TF_NODE_SKEW), cluster, Attribute.VERSION)
                                .keyedBy(group.name())
                                .saying(
                                        "%s changes its %s, but node group %s, which this plan does not manage, is at %s."
                                                .formatted(cluster.address(), shift, group.name(), group.version()),
                                        "Update that node group first.")));
    }
}
