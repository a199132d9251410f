package dev.upshift.lab.aws;

import dev.upshift.lab.aws.wire.WireTrees;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.port.Ec2Port;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** EC2's calls about subnets. Each is a /16, in which one network interface has an address in every block that is not free. */
record SubnetCalls(Ec2Port ec2) {
    private static final int BLOCKS = 4096;
    private static final int BLOCKS_PER_OCTET = 16;

    List<ObjectNode> subnets(JsonNode input) {
        boolean byTag = "kubernetes.io/role/cni".equals(WireTrees.text(input, "Filter.2.Value.1"));
        return WireTrees.each(
                byTag ? ec2.discoverableSubnets("") : ec2.subnets(Ec2Service.filter(input, "subnet-id")),
                SubnetCalls::shape);
    }

    List<ObjectNode> interfaces(JsonNode input) {
        return WireTrees.each(
                ec2.freePrefixes(Ec2Service.filter(input, "subnet-id")).entrySet(),
                free -> WireTrees.object(
                        "subnetId", free.getKey(),
                        "privateIpAddressesSet",
                                IntStream.range(1 + free.getValue(), BLOCKS - 1)
                                        .mapToObj(block -> WireTrees.object(
                                                "privateIpAddress",
                                                "10.0.%d.%d"
                                                        .formatted(
                                                                block / BLOCKS_PER_OCTET,
                                                                block % BLOCKS_PER_OCTET * Subnet.ADDRESSES_PER_PREFIX
                                                                        + 7)))
                                        .toList()));
    }

    private static ObjectNode shape(Subnet subnet) {
        return WireTrees.object(
                        "tagSet",
                        subnet.cniRole() == null
                                ? null
                                : List.of(WireTrees.object(
                                        "key",
                                        "kubernetes.io/role/cni",
                                        "value",
                                        subnet.cniRole() == Subnet.CniRole.EXCLUDED ? "0" : "1")))
                .put("subnetId", subnet.id())
                .put("vpcId", "vpc-1")
                .put("cidrBlock", "10.0.0.0/16")
                .put("availabilityZone", subnet.zone())
                .put("availableIpAddressCount", subnet.freeAddresses());
    }
}
