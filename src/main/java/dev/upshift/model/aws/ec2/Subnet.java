package dev.upshift.model.aws.ec2;

import org.jspecify.annotations.Nullable;

/**
 * @param freePrefixes the /28 blocks in which no address is taken; read only where the VPC CNI uses prefix delegation
 * @param cniRole what the tag {@code kubernetes.io/role/cni} tells this cluster's VPC CNI
 */
public record Subnet(
        String id,
        String zone,
        int freeAddresses,
        @Nullable Integer freePrefixes,
        @Nullable CniRole cniRole) {
    public static final int ADDRESSES_PER_PREFIX = 16;

    public enum CniRole {
        /** Subnet discovery may give its addresses to the pods of any node in its zone. */
        DISCOVERED,
        /** Its addresses are never given to pods. */
        EXCLUDED
    }

    public Subnet(String id, String zone, int freeAddresses) {
        this(id, zone, freeAddresses, null, null);
    }

    /** With so many more addresses free, or fewer if the number is negative. */
    public Subnet plus(int addresses) {
        return new Subnet(id, zone, freeAddresses + addresses, freePrefixes, cniRole);
    }

    public Subnet withFreePrefixes(@Nullable Integer prefixes) {
        return new Subnet(id, zone, freeAddresses, prefixes, cniRole);
    }
}
