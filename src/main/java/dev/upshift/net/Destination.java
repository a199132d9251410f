package dev.upshift.net;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The host and port of a request, to be matched with the entries of {@code NO_PROXY}. No name is ever resolved.
 *
 * @param address present if the host is an IP address
 */
record Destination(String host, int port, Optional<InetAddress> address) {
    private static final String OCTET = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)";
    private static final Pattern IPV4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");
    private static final Pattern RANGE = Pattern.compile("(.+)/(\\d{1,3})");
    private static final Pattern WITH_PORT = Pattern.compile("(\\[.+]|[^:]+):(\\d{1,5})");

    static Destination of(String host, int port) {
        return new Destination(host.toLowerCase(Locale.ROOT), port, addressOf(host));
    }

    boolean isLoopback() {
        return host.equals("localhost")
                || address.filter(InetAddress::isLoopbackAddress).isPresent();
    }

    boolean isNamedBy(String noProxyEntry) {
        String entry = noProxyEntry.strip().toLowerCase(Locale.ROOT);
        Matcher range = RANGE.matcher(entry);
        if (range.matches()) {
            return addressOf(range.group(1))
                    .filter(network -> isIn(network, Integer.parseInt(range.group(2))))
                    .isPresent();
        }
        Matcher withPort = WITH_PORT.matcher(entry);
        if (withPort.matches()) {
            return Integer.parseInt(withPort.group(2)) == port && hasHost(withPort.group(1));
        }
        return entry.equals("*") || (!entry.isEmpty() && hasHost(entry));
    }

    /** A domain covers its subdomains. With a leading dot, it covers only those. */
    private boolean hasHost(String name) {
        if (address.isPresent()) {
            return address.equals(addressOf(name));
        }
        String domain = name.startsWith("*.") ? name.substring(1) : name;
        return domain.startsWith(".") ? host.endsWith(domain) : ("." + host).endsWith("." + domain);
    }

    private boolean isIn(InetAddress network, int prefixLength) {
        byte[] theirs = network.getAddress();
        int hostBits = theirs.length * Byte.SIZE - prefixLength;
        return address.map(InetAddress::getAddress)
                .filter(ours -> ours.length == theirs.length && hostBits >= 0)
                .filter(ours ->
                        new BigInteger(1, ours).xor(new BigInteger(1, theirs)).bitLength() <= hostBits)
                .isPresent();
    }

    private static Optional<InetAddress> addressOf(String text) {
        boolean ipv6 = text.contains(":");
        if (!ipv6 && !IPV4.matcher(text).matches()) {
            return Optional.empty();
        }
        try {
            // In brackets, text that is no address is refused and not looked up.
            return Optional.of(InetAddress.getByName(ipv6 && !text.startsWith("[") ? "[" + text + "]" : text));
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }
}
