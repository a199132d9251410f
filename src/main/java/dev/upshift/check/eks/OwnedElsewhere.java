package dev.upshift.check.eks;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.policy.OutsideOwners;
import dev.upshift.policy.OwnerFields;
import java.util.List;
import java.util.stream.Stream;

/**
 * Warns about resources that another tool owns. A plan gives the same warning, with the versions that it has chosen.
 */
@AutoService(Explained.class)
public final class OwnedElsewhere extends Rule {
    public OwnedElsewhere() {
        super(
                Subject.VERSIONS.rule(
                        RuleId.OWNED_ELSEWHERE,
                        "eksctl, CloudFormation, the CDK, Crossplane or ACK has created the cluster or a node group, and is not aware of an upgrade that Upshift performs.",
                        "Set the new versions in that tool's files afterwards. Or name it under 'owners' in the settings, and each change becomes a manual step."));
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest request, Evidence evidence) {
        if (request.to().equals(evidence.version())) {
            return Stream.empty();
        }
        return OutsideOwners.of(evidence.snapshot(), request.settings()).stream()
                .map(holding -> holding.warning(List.of(
                        new OwnerFields(holding.owner()).clusterVersion(request.to()),
                        "the plan lists the other values")));
    }
}
