package dev.upshift.lab.aws;

import static dev.upshift.lab.aws.wire.WireTrees.each;
import static dev.upshift.lab.aws.wire.WireTrees.object;
import static dev.upshift.lab.aws.wire.WireTrees.required;

import dev.upshift.lab.aws.wire.AwsError;
import dev.upshift.lab.aws.wire.AwsService;
import dev.upshift.lab.aws.wire.Protocol;
import dev.upshift.lab.aws.wire.WireRequest;
import dev.upshift.lab.aws.wire.WireTrees;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.QuotasPort;
import dev.upshift.port.RequestToken;
import dev.upshift.store.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

record Ec2Service(Ec2Port.Writer ec2, QuotasPort quotas, CapacityCalls capacity, ComputeCalls compute, Pages pages)
        implements AwsService {
    private static final int MAX_FILTER_VALUES = 200;

    @Override
    public Protocol protocol() {
        return Protocol.EC2_QUERY;
    }

    @Override
    public Operation route(WireRequest request) {
        ObjectNode input = request.form();
        return Operation.among(
                Map.ofEntries(
                        call("DescribeSubnets", asked -> page("subnetSet", new SubnetCalls(ec2).subnets(asked), asked)),
                        call(
                                "DescribeNetworkInterfaces",
                                asked -> page("networkInterfaceSet", new SubnetCalls(ec2).interfaces(asked), asked)),
                        call("DescribeInstanceTypes", this::instanceTypes),
                        call("DescribeInstances", this::instances),
                        call("DescribeImages", this::images),
                        call(
                                "DescribeCapacityReservations",
                                asked -> page("capacityReservationSet", capacity.reservations(), asked)),
                        call("CreateCapacityReservation", capacity::create),
                        call("CancelCapacityReservation", capacity::cancel),
                        call(
                                "DescribeInstanceTypeOfferings",
                                asked -> page(
                                        "instanceTypeOfferingSet",
                                        capacity.offerings(filter(asked, "instance-type")),
                                        asked)),
                        call("DescribeVpcEndpoints", asked -> page("vpcEndpointSet", capacity.endpoints(), asked)),
                        call("DescribeLaunchTemplateVersions", this::templateVersions),
                        call("CreateLaunchTemplateVersion", this::createTemplateVersion)),
                required(input, "Action"),
                input);
    }

    private static Map.Entry<String, Function<JsonNode, ObjectNode>> call(
            String action, Function<JsonNode, ObjectNode> answer) {
        return Map.entry(action, answer);
    }

    private ObjectNode instanceTypes(JsonNode input) {
        List<String> names = filter(input, "instance-type");
        List<InstanceType> types = new ArrayList<>(ec2.instanceTypes(names.stream()
                .filter(name -> QuotaUse.madeUpType(name).isEmpty())
                .toList()));
        names.forEach(name -> QuotaUse.madeUpType(name).ifPresent(types::add));
        return page("instanceTypeSet", each(types, Ec2Service::shape), input);
    }

    private ObjectNode instances(JsonNode input) {
        List<ObjectNode> instances = "tag-key".equals(WireTrees.text(input, "Filter.1.Name"))
                ? compute.machines()
                : each(new QuotaUse(quotas).instances(), Ec2Service::shape);
        List<ObjectNode> reservations = each(instances, instance -> object("instancesSet", List.of(instance)));
        return page("reservationSet", reservations, input);
    }

    private ObjectNode templateVersions(JsonNode input) {
        List<LaunchTemplateVersion> versions = ec2.launchTemplateVersions(required(input, "LaunchTemplateId"));
        return page(
                "launchTemplateVersionSet",
                each(versions, version -> compute.withDetail(shape(version), version)),
                input);
    }

    private ObjectNode createTemplateVersion(JsonNode input) {
        Nodegroup.Template source = new Nodegroup.Template(
                required(input, "LaunchTemplateId"), Long.parseLong(required(input, "SourceVersion")));
        String description = input.path("VersionDescription").asString("");
        RequestToken token = new RequestToken(required(input, "ClientToken"));
        String type = WireTrees.text(input, "LaunchTemplateData.InstanceType");
        LaunchTemplateVersion created = type == null
                ? ec2.createLaunchTemplateVersion(
                        source, required(input, "LaunchTemplateData.ImageId"), description, token)
                : ec2.createLaunchTemplateVersionOfType(source, type, description, token);
        return object("launchTemplateVersion", shape(created));
    }

    private ObjectNode page(String field, List<ObjectNode> items, JsonNode input) {
        return pages.of(field, items, WireTrees.text(input, "NextToken"));
    }

    /** The port cannot list a whole Region, so the first filter has to say what is wanted. */
    static List<String> filter(JsonNode input, String name) {
        if (!name.equals(WireTrees.text(input, "Filter.1.Name"))) {
            throw AwsError.unknownOperation("this call without the filter " + name);
        }
        List<String> values = Stream.iterate(1, index -> index + 1)
                .map(index -> WireTrees.text(input, "Filter.1.Value." + index))
                .takeWhile(Objects::nonNull)
                .toList();
        if (values.size() > MAX_FILTER_VALUES) {
            throw new AwsError(
                    400, "FilterLimitExceeded", "The maximum number of filter values is " + MAX_FILTER_VALUES);
        }
        return values;
    }

    private static ObjectNode shape(InstanceType type) {
        ObjectNode shape = object("instanceType", type.name());
        shape.putObject("vCpuInfo").put("defaultVCpus", type.vcpus());
        shape.putObject("memoryInfo").put("sizeInMiB", type.memoryMib());
        InstanceType.Network network = type.network();
        if (network != null) {
            shape.put("hypervisor", network.prefixes() ? "nitro" : "xen")
                    .putObject("networkInfo")
                    .put("maximumNetworkInterfaces", network.interfaces())
                    .put("ipv4AddressesPerInterface", network.addressesPerInterface());
        }
        if (type.gpus() > 0) {
            shape.putObject("gpuInfo").putArray("gpus").addObject().put("count", type.gpus());
        }
        return shape;
    }

    private static ObjectNode shape(QuotaUse.Instance instance) {
        ObjectNode shape = object("instanceType", instance.type(), "instanceState", object("name", "running"));
        return instance.market() == CapacityType.SPOT ? shape.put("instanceLifecycle", "spot") : shape;
    }

    private static ObjectNode shape(LaunchTemplateVersion version) {
        return object(
                        "launchTemplateData",
                        object("imageId", version.imageId(), "instanceType", version.instanceType()))
                .put("launchTemplateId", version.templateId())
                .put("versionNumber", version.version())
                .put("versionDescription", version.description());
    }

    private ObjectNode images(JsonNode input) {
        return page(
                "imagesSet",
                ec2.imageDates(filter(input, "image-id")).entrySet().stream()
                        .map(image -> Json.MAPPER
                                .createObjectNode()
                                .put("imageId", image.getKey())
                                .put("creationDate", image.getValue().toString()))
                        .toList(),
                input);
    }
}
