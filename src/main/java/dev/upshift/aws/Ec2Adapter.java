package dev.upshift.aws;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.upshift.aws.client.AwsFailures;
import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.Clients;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.AmiRelease;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.aws.ec2.TypeOffering;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.Ec2Port.QuotaKey;
import dev.upshift.port.RequestToken;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.InstanceTypeInfo;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateBlockDeviceMappingRequest;
import software.amazon.awssdk.services.ec2.model.NetworkCardInfo;
import software.amazon.awssdk.services.ec2.model.NetworkInfo;
import software.amazon.awssdk.services.ec2.model.RequestLaunchTemplateData;
import software.amazon.awssdk.services.ec2.model.ResponseLaunchTemplateData;

/** Implements {@link Ec2Port} with the AWS APIs. */
final class Ec2Adapter implements Ec2Port {
    private static final int MAX_FILTER_VALUES = 200;

    private final Clients clients;

    Ec2Adapter(Clients clients) {
        this.clients = clients;
    }

    @Override
    public List<Subnet> subnets(Collection<String> ids) {
        return new Subnets(clients).withIds(ids);
    }

    @Override
    public List<Subnet> discoverableSubnets(String subnetId) {
        return new Subnets(clients).discoverable(subnetId);
    }

    @Override
    public Map<String, Integer> freePrefixes(Collection<String> subnetIds) {
        return new Subnets(clients).freePrefixes(subnetIds);
    }

    @Override
    public List<InstanceType> instanceTypes(Collection<String> names) {
        return AwsFailures.call(
                "ec2:DescribeInstanceTypes",
                () -> filters("instance-type", names)
                        .flatMap(filter -> clients
                                .ec2()
                                .describeInstanceTypesPaginator(request -> request.filters(filter))
                                .instanceTypes()
                                .stream())
                        .map(Ec2Adapter::instanceType)
                        .toList());
    }

    /** A filter skips resources that do not exist, whereas asking for them by ID would fail the whole call. */
    static Stream<Filter> filters(String name, Collection<String> values) {
        List<String> distinct = values.stream().distinct().toList();
        return IntStream.iterate(0, start -> start < distinct.size(), start -> start + MAX_FILTER_VALUES)
                .mapToObj(start -> distinct.subList(start, Math.min(start + MAX_FILTER_VALUES, distinct.size())))
                .map(batch -> Filter.builder().name(name).values(batch).build());
    }

    private static InstanceType instanceType(InstanceTypeInfo info) {
        int gpus = Stream.ofNullable(info.gpuInfo())
                .flatMap(gpuInfo -> gpuInfo.gpus().stream())
                .mapToInt(gpu -> AwsFields.number(gpu.count()))
                .sum();
        return new InstanceType(
                AwsFields.required(info.instanceTypeAsString(), "the name of an instance type"),
                info.vCpuInfo() == null ? 0 : AwsFields.number(info.vCpuInfo().defaultVCpus()),
                info.memoryInfo() == null
                        ? 0
                        : Objects.requireNonNullElse(info.memoryInfo().sizeInMiB(), 0L),
                gpus,
                network(info));
    }

    private static InstanceType.@Nullable Network network(InstanceTypeInfo info) {
        NetworkInfo network = info.networkInfo();
        if (network == null || network.ipv4AddressesPerInterface() == null) {
            return null;
        }
        // The VPC CNI attaches interfaces to the default network card only.
        Integer interfaces = network.networkCards().stream()
                .filter(card -> AwsFields.number(card.networkCardIndex())
                        == AwsFields.number(network.defaultNetworkCardIndex()))
                .findFirst()
                .map(NetworkCardInfo::maximumNetworkInterfaces)
                .orElse(network.maximumNetworkInterfaces());
        return new InstanceType.Network(
                AwsFields.number(interfaces),
                network.ipv4AddressesPerInterface(),
                !"xen".equals(info.hypervisorAsString()));
    }

    @Override
    public List<LaunchTemplateVersion> launchTemplateVersions(String templateId) {
        return AwsFailures.call(
                "ec2:DescribeLaunchTemplateVersions",
                () -> clients
                        .ec2()
                        .describeLaunchTemplateVersionsPaginator(request -> request.launchTemplateId(templateId))
                        .launchTemplateVersions()
                        .stream()
                        .map(version -> templateVersion(templateId, version))
                        .toList());
    }

    @Override
    public LaunchTemplateVersion createLaunchTemplateVersion(
            Nodegroup.Template source, String imageId, String description, RequestToken token) {
        List<LaunchTemplateBlockDeviceMappingRequest> volumes = new TemplateVolumes(clients).of(source, false);
        return copy(
                source,
                data -> data.imageId(imageId).blockDeviceMappings(volumes.isEmpty() ? null : volumes),
                description,
                token);
    }

    @Override
    public LaunchTemplateVersion createLaunchTemplateVersionOfType(
            Nodegroup.Template source, String instanceType, String description, RequestToken token) {
        List<LaunchTemplateBlockDeviceMappingRequest> volumes = new TemplateVolumes(clients).of(source, true);
        return copy(
                source,
                data -> data.instanceType(instanceType).blockDeviceMappings(volumes.isEmpty() ? null : volumes),
                description,
                token);
    }

    private LaunchTemplateVersion copy(
            Nodegroup.Template source,
            Consumer<RequestLaunchTemplateData.Builder> change,
            String description,
            RequestToken token) {
        var answer = AwsFailures.call(
                "ec2:CreateLaunchTemplateVersion",
                () -> clients.ec2()
                        .createLaunchTemplateVersion(request -> request.launchTemplateId(source.id())
                                .sourceVersion(Long.toString(source.version()))
                                .versionDescription(description)
                                .launchTemplateData(change)
                                .clientToken(token.value())));
        return templateVersion(
                source.id(), AwsFields.required(answer.launchTemplateVersion(), "the new version of " + source.id()));
    }

    private static LaunchTemplateVersion templateVersion(
            String templateId, software.amazon.awssdk.services.ec2.model.LaunchTemplateVersion answer) {
        ResponseLaunchTemplateData data = answer.launchTemplateData();
        return new LaunchTemplateVersion(
                templateId,
                AwsFields.required(answer.versionNumber(), "the number of a version of " + templateId),
                AwsFields.text(answer.versionDescription()),
                data == null ? null : data.imageId(),
                data == null ? null : data.instanceTypeAsString());
    }

    @Override
    public Optional<AmiRelease> recommendedRelease(AmiType amiType, KubeVersion version) {
        return ReleaseParameters.name(amiType, version)
                .flatMap(name -> AwsFailures.ifFound(() -> AwsFailures.call(
                        "ssm:GetParameter", () -> clients.ssm().getParameter(request -> request.name(name)))))
                .flatMap(answer -> Optional.ofNullable(answer.parameter()))
                .flatMap(parameter -> Optional.ofNullable(parameter.value()))
                .map(release -> new AmiRelease(amiType, version, release));
    }

    @Override
    public List<TypeOffering> offerings(Collection<String> patterns) {
        return AwsFailures.call(
                "ec2:DescribeInstanceTypeOfferings",
                () -> filters("instance-type", patterns)
                        .flatMap(filter -> clients
                                .ec2()
                                .describeInstanceTypeOfferingsPaginator(
                                        request -> request.locationType("availability-zone")
                                                .filters(filter))
                                .instanceTypeOfferings()
                                .stream())
                        .map(offering -> new TypeOffering(
                                AwsFields.text(offering.instanceTypeAsString()), AwsFields.text(offering.location())))
                        .toList());
    }

    @Override
    public Optional<ScalingGroup> scalingGroup(String nodegroup) {
        return new ScalingGroups(clients).of(nodegroup);
    }

    @Override
    public Set<String> vpcEndpoints(String subnetId) {
        List<String> vpcs = new Subnets(clients).vpcOf(subnetId);
        return AwsFailures.call(
                "ec2:DescribeVpcEndpoints",
                () -> filters("vpc-id", vpcs)
                        .flatMap(filter -> clients
                                .ec2()
                                .describeVpcEndpointsPaginator(request -> request.filters(filter))
                                .vpcEndpoints()
                                .stream())
                        .map(endpoint ->
                                AwsFields.text(endpoint.serviceName()).replaceFirst(".*amazonaws\\.[a-z0-9-]+\\.", ""))
                        .collect(toUnmodifiableSet()));
    }

    @Override
    public List<Reservation> reservations() {
        return new Reservations(clients).ours();
    }

    @Override
    public Reservation.Answer reserve(Reservation.Request request, RequestToken token) {
        return new Reservations(clients).create(request, token);
    }

    @Override
    public void cancelReservation(String id) {
        AwsFailures.call(
                "ec2:CancelCapacityReservation",
                () -> clients.ec2().cancelCapacityReservation(request -> request.capacityReservationId(id)));
    }

    @Override
    public List<VcpuQuota> vcpuQuotas(Set<QuotaKey> quotas) {
        return new VcpuQuotas(clients, this::instanceTypes).read(quotas);
    }
}
