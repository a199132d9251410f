package dev.upshift.check.health;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.ProjectedVersions;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Status;
import dev.upshift.plan.Goal;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class AddonUnhealthy implements Rule {
    private static final String ID = "addon-unhealthy";
    private static final Set<Status> LASTING = Set.of(Status.CREATE_FAILED, Status.UPDATE_FAILED, Status.DELETE_FAILED);

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.ADDONS.rule(
                ID,
                "New nodes and rescheduled pods depend on the add-ons, and EKS may refuse to update one"
                        + " that is not ACTIVE.",
                "Check its pods, and its health issues in EKS."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OFFLINE_ROLL, Situation.HOP_WITHOUT_NODES);
    }

    @Override
    public boolean findsCauses() {
        return true;
    }

    @Override
    public Stream<Finding> beforeHop(ControlPlaneMove hop, Evidence evidence) {
        return unhealthy(evidence).map(addon -> judge(addon, hop.provisions()));
    }

    /** New nodes and moved pods depend on the default add-ons. */
    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        return unhealthy(evidence)
                .filter(addon -> DefaultAddon.named(addon.name()).isPresent())
                .map(addon -> judge(addon, roll.provisions()));
    }

    @Override
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        return unhealthy(evidence).map(addon -> judge(addon, ProjectedVersions.NONE));
    }

    private static Stream<Addon> unhealthy(Evidence evidence) {
        return evidence.snapshot().eks().addons().stream().filter(addon -> addon.status() != Status.ACTIVE);
    }

    private static Finding judge(Addon addon, ProjectedVersions provisions) {
        boolean updatedFirst = provisions.addons().containsKey(addon.name());
        Finding.Builder finding = (updatedFirst ? Finding.warning(ID) : Finding.blocker(ID)).about(addon.ref());
        if (!LASTING.contains(addon.status())) {
            finding.mayPass();
        }
        return finding.saying(
                "Add-on " + addon.name() + " is " + addon.status() + Issue.reporting(addon.healthIssues()),
                "Check its pods, and the output of 'aws eks describe-addon'. It must be ACTIVE.");
    }
}
