package dev.upshift.aws;

import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.Clients;
import dev.upshift.model.aws.ec2.Subnet.CniRole;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.NetworkInterface;
import software.amazon.awssdk.services.ec2.model.Subnet;
import software.amazon.awssdk.services.ec2.model.Tag;

/** Reads the subnets of the cluster's VPC, and their free IP addresses. */
record Subnets(Clients clients) {
    private static final String CNI_ROLE_TAG = "kubernetes.io/role/cni";
    private static final String CNI_CLUSTER_TAG = "cni.networking.k8s.aws/cluster/";
    private static final int PAGE_SIZE = 1000;
    private static final int PREFIX_LENGTH = 28;

    List<dev.upshift.model.aws.ec2.Subnet> withIds(Collection<String> ids) {
        return describe(ids).stream().map(this::subnet).toList();
    }

    List<String> vpcOf(String subnetId) {
        return describe(List.of(subnetId)).stream()
                .map(subnet -> AwsFields.text(subnet.vpcId()))
                .toList();
    }

    List<dev.upshift.model.aws.ec2.Subnet> discoverable(String subnetId) {
        Filter tagged = Ec2Adapter.filter("tag-key", CNI_ROLE_TAG);
        return Ec2Adapter.filters("vpc-id", vpcOf(subnetId))
                .flatMap(vpc -> matching(vpc, tagged).stream())
                .map(this::subnet)
                .filter(subnet -> subnet.cniRole() == CniRole.DISCOVERED)
                .toList();
    }

    /**
     * EC2 counts only free addresses, so free /28 prefixes are calculated from the addresses of every network
     * interface.
     */
    Map<String, Integer> freePrefixes(Collection<String> ids) {
        Map<String, Set<Long>> taken = new HashMap<>();
        clients.ec2("DescribeNetworkInterfaces", ec2 -> {
            Ec2Adapter.filters("subnet-id", ids)
                    .flatMap(filter -> ec2
                            .describeNetworkInterfacesPaginator(
                                    request -> request.filters(filter).maxResults(PAGE_SIZE))
                            .networkInterfaces()
                            .stream())
                    .forEach(
                            found -> blocksOf(found)
                                    .forEach(taken.computeIfAbsent(
                                            AwsFields.text(found.subnetId()), unused -> new HashSet<>())::add));
            return taken;
        });
        return describe(ids).stream()
                .filter(subnet -> subnet.cidrBlock() != null)
                .collect(Collectors.toMap(
                        Subnet::subnetId,
                        subnet -> freeBlocks(subnet.cidrBlock(), taken.getOrDefault(subnet.subnetId(), Set.of()))));
    }

    /** AWS keeps the first four addresses of a subnet and the last, so neither of those two blocks is ever free. */
    private static int freeBlocks(String cidr, Set<Long> taken) {
        long first = blockOf(cidr);
        long count = 1L << (PREFIX_LENGTH - Integer.parseInt(cidr.substring(cidr.indexOf('/') + 1)));
        return (int) LongStream.range(first + 1, first + count - 1)
                .filter(block -> !taken.contains(block))
                .count();
    }

    private static Stream<Long> blocksOf(NetworkInterface found) {
        return Stream.concat(
                        found.privateIpAddresses().stream()
                                .flatMap(address -> Stream.ofNullable(address.privateIpAddress())),
                        found.ipv4Prefixes().stream().flatMap(prefix -> Stream.ofNullable(prefix.ipv4Prefix())))
                .map(Subnets::blockOf);
    }

    /** The number of the /28 block that an address is in, or that a CIDR block starts with. */
    private static long blockOf(String address) {
        return Stream.of(address.replaceFirst("/.*", "").split("\\."))
                        .mapToLong(Long::parseLong)
                        .reduce(0, (high, octet) -> high << Byte.SIZE | octet)
                >> (Integer.SIZE - PREFIX_LENGTH);
    }

    private List<Subnet> describe(Collection<String> ids) {
        return Ec2Adapter.filters("subnet-id", ids)
                .flatMap(filter -> matching(filter).stream())
                .toList();
    }

    private List<Subnet> matching(Filter... filters) {
        return clients.ec2(
                "DescribeSubnets",
                ec2 -> ec2.describeSubnetsPaginator(request -> request.filters(filters)).subnets().stream()
                        .toList());
    }

    private dev.upshift.model.aws.ec2.Subnet subnet(Subnet answer) {
        return new dev.upshift.model.aws.ec2.Subnet(
                AwsFields.required(answer.subnetId(), "the id of a subnet"),
                AwsFields.text(answer.availabilityZone()),
                AwsFields.number(answer.availableIpAddressCount()),
                null,
                cniRole(answer.tags()));
    }

    /** A subnet that is tagged for other clusters only is not discovered by this one. */
    private @Nullable CniRole cniRole(List<Tag> tags) {
        String role = tags.stream()
                .filter(tag -> CNI_ROLE_TAG.equals(tag.key()))
                .map(tag -> AwsFields.text(tag.value()))
                .findFirst()
                .orElse(null);
        if (role == null) {
            return null;
        }
        if (role.equals("0")) {
            return CniRole.EXCLUDED;
        }
        List<String> clusters = tags.stream()
                .map(tag -> AwsFields.text(tag.key()))
                .filter(key -> key.startsWith(CNI_CLUSTER_TAG))
                .toList();
        return clusters.isEmpty() || clusters.contains(CNI_CLUSTER_TAG + clients.clusterName())
                ? CniRole.DISCOVERED
                : null;
    }
}
