package dev.upshift.check.eks;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.network.SubnetRoom;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class ControlPlaneAddresses extends Rule {

    private static final int ZONES_NEEDED = 2;

    public ControlPlaneAddresses() {
        super(Subject.ROOM.rule(
                RuleId.CONTROL_PLANE_ADDRESSES,
                "For a control plane upgrade, the cluster's subnets must exist and have five free IP addresses each. This is a blocker unless subnets in two Availability Zones have five. It is a warning if any other subnet has fewer, because EKS has also refused upgrades for that reason.",
                "Free up IP addresses, or give the cluster other subnets in the same zones."));
    }

    @Override
    public Stream<Finding> beforeUpgrade(ControlPlaneMove move, Evidence evidence) {
        Snapshot snapshot = evidence.snapshot();
        if (!snapshot.wasRead(Source.Type.SUBNETS)) {
            return Stream.empty();
        }
        List<String> ids = snapshot.cluster().subnetIds();
        List<Subnet> subnets = snapshot.capacity().subnets().stream()
                .filter(subnet -> ids.contains(subnet.id()))
                .toList();
        List<String> gone = new ArrayList<>(ids);
        gone.removeAll(subnets.stream().map(Subnet::id).toList());
        if (!gone.isEmpty()) {
            return Stream.of(about(snapshot, move, Severity.BLOCKER)
                    .saying(
                            "The cluster names subnets that no longer exist: " + String.join(", ", gone) + ".",
                            "Give it existing subnets in the same zones with 'aws eks update-cluster-config'."));
        }
        Predicate<Subnet> isFull = subnet -> subnet.freeAddresses() < SubnetRoom.FOR_CONTROL_PLANE;
        String full = subnets.stream()
                .filter(isFull)
                .map(subnet -> "%s (%s) has %d".formatted(subnet.id(), subnet.zone(), subnet.freeAddresses()))
                .collect(Collectors.joining(", "));
        if (full.isEmpty()) {
            return Stream.empty();
        }
        long needed = Math.min(ZONES_NEEDED, zonesOf(subnets.stream()));
        boolean enough = zonesOf(subnets.stream().filter(isFull.negate())) >= needed;
        String hope = enough ? " Subnets in two zones have enough, which may be enough." : "";
        return Stream.of(
                about(snapshot, move, enough ? Severity.WARNING : Severity.BLOCKER)
                        .saying(
                                "EKS needs %d free IP addresses in each of the cluster's subnets to upgrade the control plane, but %s.%s"
                                        .formatted(SubnetRoom.FOR_CONTROL_PLANE, full, hope),
                                "Free up IP addresses there, or replace those subnets with others in the same zones, using 'aws eks update-cluster-config'."));
    }

    private static Finding.Builder about(Snapshot snapshot, ControlPlaneMove move, Severity severity) {
        return Finding.of(RuleId.CONTROL_PLANE_ADDRESSES, severity)
                .about(snapshot.cluster().ref())
                .at(move.to());
    }

    private static long zonesOf(Stream<Subnet> subnets) {
        return subnets.map(Subnet::zone).distinct().count();
    }
}
