package dev.upshift.policy.network;

import dev.upshift.model.aws.ec2.Subnet;

/**
 * The addresses that the VPC CNI requests from one subnet for one network interface.
 *
 * @param primary it is for the node's first interface, which is in the node's own subnet
 * @param addresses single addresses, a further interface's own included
 * @param prefixes /28 blocks
 */
record Allocation(boolean primary, int addresses, int prefixes) {
    int size() {
        return addresses + prefixes * Subnet.ADDRESSES_PER_PREFIX;
    }
}
