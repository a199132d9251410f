package dev.upshift.model.aws.ec2;

import org.jspecify.annotations.Nullable;

/** @param network missing in a snapshot that was taken without it */
public record InstanceType(
        String name,
        int vcpus,
        long memoryMib,
        int gpus,
        @Nullable Network network) {
    /**
     * @param interfaces the most network interfaces on the default network card
     * @param addressesPerInterface IPv4 addresses, the interface's own included
     * @param prefixes whether its interfaces can be given prefixes, as on Nitro and bare metal instances
     */
    public record Network(int interfaces, int addressesPerInterface, boolean prefixes) {}
}
