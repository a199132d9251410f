package dev.upshift.policy.network;

import dev.upshift.model.Finding;
import dev.upshift.model.Names;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.model.snapshot.Snapshot;
import java.util.List;
import java.util.Optional;

/**
 * The instances that run in addition to a managed node group's own, on the way to a new version.
 *
 * @param surge those that EKS launches during the node group update
 * @param overlap whether the canary stays during that update. It is removed before a manual step.
 */
public record ExtraNodes(Nodegroup group, int surge, int canary, boolean overlap) {
    private static final String OR_MINIMAL =
            " Or avoid launching extra nodes: plan with --minimal-surge %s, which uses EKS's MINIMAL update strategy, or with --strategy offline. A reservation would not help.";

    public int atPeak() {
        return overlap ? surge + canary : Math.max(surge, canary);
    }

    /** What launches them, as the subject of a sentence. */
    private String cause() {
        return "Updating node group " + group.name()
                + (canary == 0 ? "" : " with a canary of " + Words.count(canary, "node"));
    }

    /** Sentences that add to a finding's fix. */
    private String otherwise(String withoutCanary) {
        if (canary == 0) {
            return withoutCanary;
        }
        return " Or plan with a smaller canary"
                + (surge > 0 && overlap ? ", or with --minimal-surge " + group.name() + "." : ".");
    }

    public List<Finding> addressShortages(SubnetRoom room) {
        return room.beforeLaunching(
                atPeak(),
                group.ref(),
                cause(),
                otherwise(" Or launch no extra node: plan with --minimal-surge %s, or with --strategy offline."
                        .formatted(group.name())));
    }

    public List<Finding> quotaShortages(Snapshot snapshot) {
        return snapshot.capacity().quotas().stream()
                .flatMap(quota -> shortageIn(quota, snapshot).stream())
                .toList();
    }

    private Optional<Finding> shortageIn(VcpuQuota quota, Snapshot snapshot) {

        int wanted = Headroom.vcpusPerNode(group, quota, snapshot) * atPeak();
        if (wanted == 0 || wanted <= quota.limit() - quota.used()) {
            return Optional.empty();
        }
        String code = quota.quotaClass().code(quota.market()).orElse("");
        String name = Names.of(quota.market()) + " " + Names.of(quota.quotaClass());
        return Optional.of(Finding.blocker(RuleId.SURGE_QUOTA)
                .about(group.ref())
                .from(Source.of(Source.Type.QUOTAS))
                .keyedBy(code)
                .saying(
                        "%s launches up to %d more nodes, which need %d vCPUs. The account uses %d of the %d in its %s quota."
                                .formatted(cause(), atPeak(), wanted, quota.used(), quota.limit(), name),
                        "Request an increase of EC2 quota %s to at least %d.".formatted(code, quota.used() + wanted)
                                + otherwise(OR_MINIMAL.formatted(group.name()))));
    }
}
