package dev.upshift.check.health;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.ProjectedVersions;
import dev.upshift.check.Rule;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Status;
import dev.upshift.plan.Goal;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class AddonUnhealthy extends Rule {
    private static final Set<Status> LASTING = Set.of(Status.CREATE_FAILED, Status.UPDATE_FAILED, Status.DELETE_FAILED);

    public AddonUnhealthy() {
        super(
                waivedIn(Situation.EMPTY_NODEGROUP, Situation.NO_NODES),
                Subject.ADDONS.rule(
                        RuleId.ADDON_UNHEALTHY,
                        "New nodes and rescheduled pods depend on the add-ons, and EKS may refuse to update one"
                                + " that is not ACTIVE.",
                        "Check its pods, and its health issues in EKS."));
    }

    @Override
    public boolean findsCauses() {
        return true;
    }

    @Override
    public Stream<Finding> beforeUpgrade(ControlPlaneMove move, Evidence evidence) {
        return unhealthy(evidence).map(addon -> judge(addon, move.projected()));
    }

    /** New nodes and moved pods depend on the default add-ons. */
    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        return unhealthy(evidence)
                .filter(addon -> DefaultAddon.named(addon.name()).isPresent())
                .map(addon -> judge(addon, update.projected()));
    }

    @Override
    public Finding inRollback(Finding finding, NodeReplacement update, Evidence evidence) {
        return checkedAfterRollback(finding);
    }

    @Override
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        return unhealthy(evidence).map(addon -> judge(addon, ProjectedVersions.NONE));
    }

    private static Stream<Addon> unhealthy(Evidence evidence) {
        return evidence.snapshot().eks().addons().stream().filter(addon -> addon.status() != Status.ACTIVE);
    }

    private static Finding judge(Addon addon, ProjectedVersions projected) {
        boolean updatedFirst = projected.addons().containsKey(addon.name());
        Finding.Builder finding = Finding.of(RuleId.ADDON_UNHEALTHY, updatedFirst ? Severity.WARNING : Severity.BLOCKER)
                .about(addon.ref());
        if (!LASTING.contains(addon.status())) {
            finding.mayPass();
        }
        return finding.saying(
                "Add-on " + addon.name() + " is " + addon.status() + Issue.reporting(addon.healthIssues()),
                "Check its pods, and the output of 'aws eks describe-addon'. It must be ACTIVE.");
    }
}
