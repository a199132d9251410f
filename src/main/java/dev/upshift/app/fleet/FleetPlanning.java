package dev.upshift.app.fleet;

import dev.upshift.app.CommandContext;
import dev.upshift.app.Connection;
import dev.upshift.app.PlanService;
import dev.upshift.app.UpgradeGoal;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Reason;
import dev.upshift.model.Severity;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.fleet.Campaign;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.release.Release;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Plan;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.draft.PlanOptions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Plans every cluster of a fleet, and saves the campaign. */
public record FleetPlanning(Members members, UpgradeGoal goal, CampaignFolder folder) {
    public Campaign plan(Fleet fleet) {
        folder.prepare();
        Map<String, String> namesByArn = new ConcurrentHashMap<>();
        Map<String, Campaign.Planned> plans = Fanout.HEAVY.each(
                fleet.members(),
                member -> plan(member, namesByArn),
                (member, problem) -> Campaign.Planned.failed(problem));
        Campaign campaign = new Campaign(goal.to(), fleet, new TreeMap<>(plans));
        folder.write(campaign);
        return campaign;
    }

    private Campaign.Planned plan(Fleet.Member member, Map<String, String> namesByArn) {
        CommandContext context = members.contextOf(member);
        try (Connection connection = Members.connect(member, Connection.Intent.READ)) {
            Snapshot snapshot = connection
                    .observer()
                    .pinning(context.settings(), goal.release())
                    .wholeSnapshot(context.catalog());
            KubeVersion from = snapshot.cluster().version();
            // Only AWS can tell that a profile and a role reach the same account.
            String twin = connection.isSandbox()
                    ? null
                    : namesByArn.putIfAbsent(snapshot.cluster().arn(), member.name());
            if (twin != null) {
                throw new UpshiftException(
                        Reason.BAD_FILE,
                        "It is the same cluster as " + twin + ".",
                        "Keep one of them in the fleet file.");
            }
            if (goal.release() == null && from.isAfter(goal.to())) {
                return Campaign.Planned.needsNoChange(from);
            }
            // With a release, even an empty one, a cluster that is already at the target version gets a plan that
            // verifies it.
            Release pins = Objects.requireNonNullElse(goal.release(), Release.NOTHING);
            PlanService planning = new PlanService(context, snapshot, List.of());
            SavedPlan saved = planning.checkedAgainst(
                    connection,
                    new UpgradeGoal(goal.to(), goal.strategy(), pins, goal.soak(), goal.canary())
                            .plan(planning, PlanOptions.NONE));
            Plan plan = saved.plan();
            int warnings = (int) plan.findings().stream()
                    .filter(finding -> finding.severity() == Severity.WARNING && finding.counts())
                    .count();
            Campaign.Planned planned = new Campaign.Planned(
                    member.name() + ".plan.json",
                    saved.digest(),
                    from,
                    plan.steps().size(),
                    warnings,
                    plan.unread().size(),
                    null);
            PlanFile.write(folder.planFile(planned), saved);
            return planned;
        }
    }
}
