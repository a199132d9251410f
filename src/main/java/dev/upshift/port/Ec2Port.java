package dev.upshift.port;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.AmiRelease;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.aws.ec2.TypeOffering;
import dev.upshift.model.aws.ec2.VcpuQuota;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The EC2 and Auto Scaling calls for node groups, with the related SSM parameters and service quotas. */
public interface Ec2Port {
    /** Subnets that no longer exist are left out. */
    List<Subnet> subnets(Collection<String> ids);

    /** The subnets in this subnet's VPC that are tagged for the subnet discovery of this cluster's VPC CNI. */
    List<Subnet> discoverableSubnets(String subnetId);

    /** For each of these subnets that has IPv4 addresses, the /28 blocks in which none is taken. */
    Map<String, Integer> freePrefixes(Collection<String> subnetIds);

    List<InstanceType> instanceTypes(Collection<String> names);

    List<LaunchTemplateVersion> launchTemplateVersions(String templateId);

    /** Empty where AWS publishes none for this AMI type and version. */
    Optional<AmiRelease> recommendedRelease(AmiType amiType, KubeVersion version);

    /** Limit and present use of the quotas asked for. One that has no code is left out. */
    List<VcpuQuota> vcpuQuotas(Set<QuotaKey> quotas);

    /** Copies a version, changing only its AMI and description. */
    @Changes
    LaunchTemplateVersion createLaunchTemplateVersion(
            Nodegroup.Template source, String imageId, String description, RequestToken token);

    /** Copies a version, changing only its instance type and description. */
    @Changes
    LaunchTemplateVersion createLaunchTemplateVersionOfType(
            Nodegroup.Template source, String instanceType, String description, RequestToken token);

    /** The patterns may hold {@code *} and {@code ?}. */
    List<TypeOffering> offerings(Collection<String> patterns);

    /** Empty if the node group has none. */
    Optional<ScalingGroup> scalingGroup(String nodegroup);

    /** The services, such as {@code ecr.api}, for which the subnet's VPC has an endpoint. */
    Set<String> vpcEndpoints(String subnetId);

    /** The Capacity Reservations that Upshift made for this cluster. */
    List<Reservation> reservations();

    /** Any matching instance can use it, including instances that are already running. */
    @Changes
    Reservation.Answer reserve(Reservation.Request request, RequestToken token);

    /** Instances that use it keep running. */
    @Changes
    void cancelReservation(String id);

    record QuotaKey(QuotaClass quotaClass, CapacityType market) {}
}
