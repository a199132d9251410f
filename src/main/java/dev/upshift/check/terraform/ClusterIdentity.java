package dev.upshift.check.terraform;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.model.terraform.TerraformPlan;
import dev.upshift.model.terraform.Value;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks that a Terraform plan is for the expected cluster. */
@AutoService(Explained.class)
public final class ClusterIdentity extends PlanRule {
    static final String FIX = "Most likely the wrong variable file or workspace is in use. Check both, and plan again.";

    public ClusterIdentity() {
        super(
                Subject.TERRAFORM.rule(
                        RuleId.TF_CLUSTER_RENAMED,
                        "A cluster's name cannot be changed, so Terraform would destroy the cluster. This"
                                + " usually means that one cluster's variables are used with another cluster's state.",
                        "Check the variable files and the workspace."),
                Subject.TERRAFORM.rule(
                        RuleId.TF_WRONG_CLUSTER,
                        "The plan is for a different cluster than the one that you specified.",
                        "Check the variable files and the workspace."));
    }

    @Override
    Stream<Finding> check(TerraformPlan plan, Allowances allowed) {
        Stream<Finding> renamed = plan.all(ResourceKind.CLUSTER)
                .filter(cluster -> !allowed.cover(cluster))
                .flatMap(cluster -> cluster.shift(Attribute.NAME).map(shift -> renamed(cluster, shift)).stream());
        return allowed.cluster() == null ? renamed : Stream.concat(renamed, unexpected(plan, allowed.cluster()));
    }

    private static Finding renamed(Resource cluster, Resource.Shift shift) {
        String summary = "%s changes its %s: the state and the variables belong to different clusters.";
        return about(Finding.blocker(RuleId.TF_CLUSTER_RENAMED), cluster, Attribute.NAME)
                .saying(summary.formatted(cluster.address(), shift), FIX);
    }

    /** One state may hold several clusters, so the others count only if the plan changes them or lacks this one. */
    static Stream<Finding> unexpected(TerraformPlan plan, String expected) {
        List<Resource> ofEks = plan.resources().stream()
                .filter(resource -> resource.kind().isEks())
                .toList();
        boolean holdsIt = ofEks.stream().anyMatch(resource -> resource.belongsTo(expected));
        List<Resource> strangers = ofEks.stream()
                .filter(resource -> (resource.changes() || !holdsIt)
                        && otherName(resource, expected).isPresent())
                .toList();
        if (!holdsIt && strangers.isEmpty()) {
            return Stream.of(Finding.blocker(RuleId.TF_WRONG_CLUSTER)
                    .saying("The plan has no resource of cluster " + expected + ".", FIX));
        }
        boolean hasCluster = strangers.stream().anyMatch(resource -> resource.kind() == ResourceKind.CLUSTER);
        return strangers.stream()
                .filter(resource -> !hasCluster || resource.kind() == ResourceKind.CLUSTER)
                .map(resource -> about(Finding.blocker(RuleId.TF_WRONG_CLUSTER), resource, resource.clusterAttribute())
                        .saying(
                                "%s has the %s %s, not %s."
                                        .formatted(
                                                resource.address(),
                                                resource.clusterAttribute(),
                                                otherName(resource, expected).orElseThrow(),
                                                expected),
                                FIX));
    }

    private static Optional<Value> otherName(Resource resource, String expected) {
        return Stream.of(resource.before(resource.clusterAttribute()), resource.after(resource.clusterAttribute()))
                .flatMap(Optional::stream)
                .filter(name -> !name.is(expected))
                .findFirst();
    }
}
