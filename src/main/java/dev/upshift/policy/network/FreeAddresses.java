package dev.upshift.policy.network;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.snapshot.Snapshot;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Tracks the free IP addresses of each subnet, while new nodes take their addresses one after another. */
final class FreeAddresses {
    private final Map<String, Subnet> left = new LinkedHashMap<>();

    FreeAddresses(Snapshot snapshot) {
        snapshot.capacity().subnets().forEach(subnet -> left.put(subnet.id(), subnet));
    }

    /** Where the blocks were not read, the count of addresses gives the most that there can be. */
    static int prefixesIn(Subnet subnet) {
        int atMost = subnet.freeAddresses() / Subnet.ADDRESSES_PER_PREFIX;
        return Math.min(atMost, requireNonNullElse(subnet.freePrefixes(), atMost));
    }

    void holdBack(String subnetId, int addresses) {
        left.computeIfPresent(subnetId, (id, subnet) -> subnet.plus(-Math.min(addresses, subnet.freeAddresses())));
    }

    /** Takes all of the allocation from the subnet that has the most room, and gives its id. One is never split. */
    Optional<String> take(Allocation wanted, List<String> subnetIds) {
        Optional<Subnet> chosen = subnetIds.stream()
                .flatMap(id -> Stream.ofNullable(left.get(id)))
                .filter(subnet -> subnet.freeAddresses() >= wanted.size() && prefixesIn(subnet) >= wanted.prefixes())
                .max(Comparator.comparingInt(Subnet::freeAddresses));
        chosen.ifPresent(subnet -> left.put(
                subnet.id(), subnet.plus(-wanted.size()).withFreePrefixes(prefixesIn(subnet) - wanted.prefixes())));
        return chosen.map(Subnet::id);
    }
}
