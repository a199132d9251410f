package dev.upshift.port;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.aws.ec2.Machine;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.aws.ec2.TemplateDetail;
import dev.upshift.model.aws.ec2.TypeOffering;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The EC2 API. */
public interface Ec2Port {
    /** Subnets that no longer exist are left out. */
    List<Subnet> subnets(Collection<String> ids);

    /** The subnets in this subnet's VPC that are tagged for the subnet discovery of this cluster's VPC CNI. */
    List<Subnet> discoverableSubnets(String subnetId);

    /** For each of these subnets that has IPv4 addresses, the /28 blocks in which none is taken. */
    Map<String, Integer> freePrefixes(Collection<String> subnetIds);

    List<InstanceType> instanceTypes(Collection<String> names);

    List<LaunchTemplateVersion> launchTemplateVersions(String templateId);

    List<TemplateDetail> templateDetails(String templateId);

    /** The cluster's instances that belong to no managed node group. */
    List<Machine> unmanagedMachines();

    /** The patterns may hold {@code *} and {@code ?}. */
    List<TypeOffering> offerings(Collection<String> patterns);

    /** The services, such as {@code ecr.api}, for which the subnet's VPC has an endpoint. */
    Set<String> vpcEndpoints(String subnetId);

    /** When each AMI was created. AMIs that have been deregistered, or that the account cannot see, are left out. */
    Map<String, Instant> imageDates(Collection<String> imageIds);

    /** The Capacity Reservations that Upshift made for this cluster. */
    List<Reservation> reservations();

    /** The IDs of the open Capacity Reservations that Upshift did not make. */
    List<String> openReservations();

    interface Writer extends Ec2Port {
        /** Copies a version, changing only its AMI and description. */
        LaunchTemplateVersion createLaunchTemplateVersion(
                Nodegroup.Template source, String imageId, String description, RequestToken token);

        /** Copies a version, changing only its instance type and description. */
        LaunchTemplateVersion createLaunchTemplateVersionOfType(
                Nodegroup.Template source, String instanceType, String description, RequestToken token);

        /** Any matching instance can use it, including instances that are already running. */
        Reservation.Answer reserve(Reservation.Request request, RequestToken token);

        /** Instances that use it keep running. */
        void cancelReservation(String id);
    }
}
