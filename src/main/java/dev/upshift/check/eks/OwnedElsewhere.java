package dev.upshift.check.eks;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.policy.OutsideOwners;
import dev.upshift.policy.OwnerFields;
import java.util.List;
import java.util.stream.Stream;

/**
 * Warns about resources that another tool owns. A plan gives the same warning, with the versions that it has chosen.
 */
@AutoService(Explained.class)
public final class OwnedElsewhere implements Rule {
    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.VERSIONS.rule(
                        OutsideOwners.RULE,
                        "eksctl, CloudFormation, the CDK, Crossplane or ACK has created the cluster or a node group, and is not aware of an upgrade that Upshift performs.",
                        "Set the new versions in that tool's files afterwards. Or name it under 'owners' in the settings, and each change becomes a manual step."));
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest outlook, Evidence evidence) {
        if (outlook.to().equals(evidence.version())) {
            return Stream.empty();
        }
        return OutsideOwners.of(evidence.snapshot(), outlook.settings()).stream()
                .map(holding -> holding.warning(List.of(
                        new OwnerFields(holding.owner()).clusterVersion(outlook.to()),
                        "the plan lists the other values")));
    }
}
