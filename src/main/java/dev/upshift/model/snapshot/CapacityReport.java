package dev.upshift.model.snapshot;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.aws.ec2.VcpuQuota;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of {@code capacity show} and {@code capacity probe}. */
public record CapacityReport(
        List<Entry> entries,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Probe> probes,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> clearedReservations,
        List<UnreadableSource> unread) {
    /**
     * One instance type, of a node group or of none.
     *
     * @param zones those that offer the type; for a node group, only among its own zones
     * @param surge the extra instances that an update of the node group launches
     * @param addressesPerNode what each of them takes, with the VPC CNI's warm pool
     * @param zonesShortOfAddresses those whose subnets do not have that much free
     */
    public record Entry(
            @Nullable String nodegroup,
            InstanceType type,
            CapacityType market,
            List<String> zones,
            @Nullable VcpuQuota quota,
            @Nullable String quotaCode,
            int surge,
            @Nullable Integer addressesPerNode,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> zonesShortOfAddresses) {
        public int surgeVcpus() {
            return surge * type.vcpus();
        }

        public boolean surgeFits() {
            return quota == null || surge == 0 || quota.used() + surgeVcpus() <= quota.limit();
        }
    }

    public record Probe(String instanceType, String zone, Reservation.Verdict verdict, String detail) {}
}
