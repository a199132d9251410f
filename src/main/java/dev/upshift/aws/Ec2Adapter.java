package dev.upshift.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.Clients;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.aws.ec2.Machine;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.aws.ec2.TemplateDetail;
import dev.upshift.model.aws.ec2.TypeOffering;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.RequestToken;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.InstanceTypeInfo;
import software.amazon.awssdk.services.ec2.model.NetworkCardInfo;
import software.amazon.awssdk.services.ec2.model.NetworkInfo;
import software.amazon.awssdk.services.ec2.model.RequestLaunchTemplateData;
import software.amazon.awssdk.services.ec2.model.ResponseLaunchTemplateData;

/** Implements {@link Ec2Port} with the AWS APIs. */
record Ec2Adapter(Clients clients) implements Ec2Port.Writer {
    private static final int MAX_FILTER_VALUES = 200;

    /** EC2 accepts 16 KB of user data, which can decompress to much more. */
    private static final int MOST_USER_DATA = 1 << 20;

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
        return clients.ec2(
                "DescribeInstanceTypes",
                ec2 -> filters("instance-type", names)
                        .flatMap(
                                filter -> ec2
                                        .describeInstanceTypesPaginator(request -> request.filters(filter))
                                        .instanceTypes()
                                        .stream())
                        .map(Ec2Adapter::instanceType)
                        .toList());
    }

    @Override
    public Map<String, Instant> imageDates(Collection<String> imageIds) {
        return clients.ec2(
                "DescribeImages",
                ec2 -> filters("image-id", imageIds)
                        .flatMap(filter -> ec2
                                .describeImagesPaginator(
                                        request -> request.filters(filter).includeDeprecated(true))
                                .images()
                                .stream())
                        .filter(image -> image.creationDate() != null)
                        .collect(Collectors.toMap(
                                image -> AwsFields.required(image.imageId(), "the ID of an AMI"),
                                image -> Instant.parse(image.creationDate()))));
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
        return describeVersions(templateId, null).stream()
                .map(version -> templateVersion(templateId, version))
                .toList();
    }

    @Override
    public List<TemplateDetail> templateDetails(String templateId) {
        return describeVersions(templateId, null).stream()
                .map(version -> detailOf(
                        new Nodegroup.Template(
                                templateId, templateVersion(templateId, version).version()),
                        version.launchTemplateData()))
                .toList();
    }

    private static TemplateDetail detailOf(Nodegroup.Template template, @Nullable ResponseLaunchTemplateData data) {
        if (data == null) {
            return TemplateDetail.of(template, "", null);
        }
        return TemplateDetail.of(
                template,
                decoded(AwsFields.text(data.userData())),
                data.metadataOptions() == null ? null : data.metadataOptions().httpPutResponseHopLimit());
    }

    /** User data that cannot be decoded is checked as it is, so it counts as a script with unknown content. */
    private static String decoded(String base64) {
        try {
            byte[] bytes = Base64.getMimeDecoder().decode(base64);
            boolean gzipped = bytes.length > 1
                    && bytes[0] == (byte) GZIPInputStream.GZIP_MAGIC
                    && bytes[1] == (byte) (GZIPInputStream.GZIP_MAGIC >> Byte.SIZE);
            try (InputStream in =
                    gzipped ? new GZIPInputStream(new ByteArrayInputStream(bytes)) : new ByteArrayInputStream(bytes)) {
                return new String(in.readNBytes(MOST_USER_DATA), UTF_8);
            }
        } catch (IllegalArgumentException | IOException e) {
            return base64;
        }
    }

    @Override
    public List<Machine> unmanagedMachines() {
        return new SelfManagedGroups(clients).machines();
    }

    @Override
    public LaunchTemplateVersion createLaunchTemplateVersion(
            Nodegroup.Template source, String imageId, String description, RequestToken token) {
        var volumes = volumesOf(source).withoutRootSnapshot();
        return copy(source, data -> data.imageId(imageId).blockDeviceMappings(volumes), description, token);
    }

    @Override
    public LaunchTemplateVersion createLaunchTemplateVersionOfType(
            Nodegroup.Template source, String instanceType, String description, RequestToken token) {
        var volumes = volumesOf(source).withAllSnapshots();
        return copy(source, data -> data.instanceType(instanceType).blockDeviceMappings(volumes), description, token);
    }

    private TemplateVolumes volumesOf(Nodegroup.Template template) {
        return new TemplateVolumes(dataOf(template)
                .map(ResponseLaunchTemplateData::blockDeviceMappings)
                .orElse(List.of()));
    }

    private LaunchTemplateVersion copy(
            Nodegroup.Template source,
            Consumer<RequestLaunchTemplateData.Builder> change,
            String description,
            RequestToken token) {
        var answer = clients.ec2(
                "CreateLaunchTemplateVersion",
                ec2 -> ec2.createLaunchTemplateVersion(request -> request.launchTemplateId(source.id())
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
    public List<TypeOffering> offerings(Collection<String> patterns) {
        return clients.ec2(
                "DescribeInstanceTypeOfferings",
                ec2 -> filters("instance-type", patterns)
                        .flatMap(filter -> ec2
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
    public Set<String> vpcEndpoints(String subnetId) {
        List<String> vpcs = new Subnets(clients).vpcOf(subnetId);
        return clients.ec2(
                "DescribeVpcEndpoints",
                ec2 -> filters("vpc-id", vpcs)
                        .flatMap(
                                filter -> ec2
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
    public List<String> openReservations() {
        return new Reservations(clients).openOfOthers();
    }

    @Override
    public Reservation.Answer reserve(Reservation.Request request, RequestToken token) {
        return new Reservations(clients).create(request, token);
    }

    @Override
    public void cancelReservation(String id) {
        clients.ec2(
                "CancelCapacityReservation",
                ec2 -> ec2.cancelCapacityReservation(request -> request.capacityReservationId(id)));
    }

    static Filter filter(String name, String... values) {
        return Filter.builder().name(name).values(values).build();
    }

    /** Without a number, it gives all the template's versions. */
    List<software.amazon.awssdk.services.ec2.model.LaunchTemplateVersion> describeVersions(
            String templateId, @Nullable Long number) {
        List<String> wanted = number == null ? null : List.of(number.toString());
        return clients.ec2(
                "DescribeLaunchTemplateVersions",
                ec2 -> ec2
                        .describeLaunchTemplateVersionsPaginator(
                                request -> request.launchTemplateId(templateId).versions(wanted))
                        .launchTemplateVersions()
                        .stream()
                        .toList());
    }

    Optional<ResponseLaunchTemplateData> dataOf(Nodegroup.Template template) {
        return describeVersions(template.id(), template.version()).stream()
                .filter(version -> Objects.equals(version.versionNumber(), template.version()))
                .findFirst()
                .map(version -> version.launchTemplateData());
    }
}
