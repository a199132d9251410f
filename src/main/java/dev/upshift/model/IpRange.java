package dev.upshift.model;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A block of IPv4 or IPv6 addresses. A single address is a block with no host bits. */
public record IpRange(InetAddress address, int hostBits) {
    private static final String OCTET = "(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)";
    private static final Pattern FORM = Pattern.compile(
            "(?:(" + OCTET + "(?:\\." + OCTET + "){3})|\\[?([^\\[\\]/]*:[^\\[\\]/]*)]?)(?:/(\\d{1,3}))?");

    /** Reads an address or a CIDR. It never asks DNS. */
    public static Optional<IpRange> tryParse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            return Optional.empty();
        }
        try {
            // In brackets, the text can only be taken for an IPv6 literal.
            InetAddress address =
                    InetAddress.getByName(form.group(1) == null ? "[" + form.group(2) + "]" : form.group(1));
            int hostBits = form.group(3) == null
                    ? 0
                    : address.getAddress().length * Byte.SIZE - Integer.parseInt(form.group(3));
            return hostBits < 0 ? Optional.empty() : Optional.of(new IpRange(address, hostBits));
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }

    public boolean contains(IpRange other) {
        return address.getClass() == other.address.getClass()
                && other.hostBits <= hostBits
                && bits().xor(other.bits()).bitLength() <= hostBits;
    }

    /** Whether the address is not the first of its block, as in 10.0.0.1/24. */
    public boolean hasHostBitsSet() {
        return bits().signum() > 0 && bits().getLowestSetBit() < hostBits;
    }

    private BigInteger bits() {
        return new BigInteger(1, address.getAddress());
    }
}
