package dev.upshift.check.eks;

import static java.util.stream.Collectors.toSet;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.Hop;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.Snapshot;
import dev.upshift.model.Source;
import dev.upshift.model.aws.Subnet;
import dev.upshift.policy.Headroom;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class ControlPlaneAddresses implements Rule {
    private static final String ID = "control-plane-addresses";

    /** By the user guide's <a href="https://docs.aws.amazon.com/eks/latest/userguide/update-cluster.html">page</a>. */
    private static final int ADDRESSES_NEEDED = 5;

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.ROOM.rule(
                ID,
                "EKS needs five free addresses in the cluster's subnets for a hop, and those subnets must exist.",
                "Free addresses, or add a subnet."));
    }

    @Override
    public Stream<Finding> beforeHop(Hop hop, Evidence evidence) {
        Snapshot snapshot = evidence.snapshot();
        if (!snapshot.wasRead(Source.Type.SUBNETS)) {
            return Stream.empty();
        }
        List<String> ids = snapshot.cluster().subnetIds();
        Set<String> existing =
                snapshot.capacity().subnets().stream().map(Subnet::id).collect(toSet());
        List<String> gone = ids.stream().filter(id -> !existing.contains(id)).toList();
        Finding.Builder finding =
                Finding.blocker(ID).about(snapshot.cluster().ref()).at(hop.to());
        if (!gone.isEmpty()) {
            return Stream.of(finding.saying(
                    "The cluster names subnets that no longer exist: " + String.join(", ", gone) + ".",
                    "Give it existing subnets in the same zones with 'aws eks update-cluster-config'."));
        }
        int free = Headroom.freeAddresses(ids, snapshot);
        if (free >= ADDRESSES_NEEDED) {
            return Stream.empty();
        }
        return Stream.of(finding.saying(
                "EKS needs %d free addresses for the new control plane, and the cluster's subnets (%s) have %d."
                        .formatted(ADDRESSES_NEEDED, String.join(", ", ids), free),
                "Free some addresses, or add a subnet with 'aws eks update-cluster-config'."));
    }
}
