package dev.upshift.port;

import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.aws.ec2.VcpuQuota;
import java.util.List;
import java.util.Set;

/** The Service Quotas API. */
public interface QuotasPort {
    /** Limit and present use of the quotas asked for. One that has no code is left out. */
    List<VcpuQuota> vcpuQuotas(Set<QuotaKey> quotas);

    record QuotaKey(QuotaClass quotaClass, CapacityType market) {}
}
