package dev.upshift.check.eks;

import static java.util.stream.Collectors.toSet;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.network.SubnetRoom;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class ControlPlaneAddresses implements Rule {
    private static final String ID = "control-plane-addresses";

    private static final int ZONES_NEEDED = 2;

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.ROOM.rule(
                ID,
                "For a control plane upgrade, the cluster's subnets must exist and have five free IP addresses each. This is a blocker unless subnets in two Availability Zones have five. It is a warning if any other subnet has fewer, because EKS has also refused upgrades for that reason.",
                "Free up IP addresses, or give the cluster other subnets in the same zones."));
    }

    @Override
    public Stream<Finding> beforeHop(ControlPlaneMove hop, Evidence evidence) {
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
        Map<Boolean, List<Subnet>> byRoom = snapshot.capacity().subnets().stream()
                .filter(subnet -> ids.contains(subnet.id()))
                .collect(Collectors.partitioningBy(subnet -> subnet.freeAddresses() >= SubnetRoom.FOR_CONTROL_PLANE));
        List<Subnet> roomy = byRoom.getOrDefault(true, List.of());
        List<Subnet> full = byRoom.getOrDefault(false, List.of());
        if (full.isEmpty()) {
            return Stream.empty();
        }
        long zones = zonesOf(Stream.concat(roomy.stream(), full.stream()));
        boolean enough = zonesOf(roomy.stream()) >= Math.min(ZONES_NEEDED, zones);
        return Stream.of(
                Finding.of(ID, enough ? Severity.WARNING : Severity.BLOCKER)
                        .about(snapshot.cluster().ref())
                        .at(hop.to())
                        .saying(
                                "EKS needs %d free IP addresses in each of the cluster's subnets to upgrade the control plane, but %s.%s"
                                        .formatted(
                                                SubnetRoom.FOR_CONTROL_PLANE,
                                                full.stream()
                                                        .map(subnet -> "%s (%s) has %d"
                                                                .formatted(
                                                                        subnet.id(),
                                                                        subnet.zone(),
                                                                        subnet.freeAddresses()))
                                                        .collect(Collectors.joining(", ")),
                                                enough
                                                        ? " Subnets in two zones have enough, which may be enough."
                                                        : ""),
                                "Free up IP addresses there, or replace those subnets with others in the same zones, using 'aws eks update-cluster-config'."));
    }

    private static long zonesOf(Stream<Subnet> subnets) {
        return subnets.map(Subnet::zone).distinct().count();
    }
}
