package dev.upshift.net;

import dev.upshift.model.IpRange;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The host and port of a request, to be matched with the entries of {@code NO_PROXY}. No name is ever resolved.
 *
 * @param address present if the host is an IP address
 */
record Destination(String host, int port, Optional<IpRange> address) {
    private static final Pattern WITH_PORT = Pattern.compile("(\\[.+]|[^:]+):(\\d{1,5})");

    static Destination of(String host, int port) {
        return new Destination(host.toLowerCase(Locale.ROOT), port, IpRange.tryParse(host));
    }

    boolean isLoopback() {
        return host.equals("localhost")
                || address.filter(ip -> ip.address().isLoopbackAddress()).isPresent();
    }

    boolean isNamedBy(String noProxyEntry) {
        String entry = noProxyEntry.strip().toLowerCase(Locale.ROOT);

        Matcher withPort = WITH_PORT.matcher(entry);
        if (withPort.matches()) {
            return Integer.parseInt(withPort.group(2)) == port && hasHost(withPort.group(1));
        }
        return entry.equals("*") || (!entry.isEmpty() && hasHost(entry));
    }

    /** A domain covers its subdomains. With a leading dot, it covers only those. */
    private boolean hasHost(String name) {
        if (address.isPresent()) {
            return IpRange.tryParse(name)
                    .filter(range -> range.contains(address.get()))
                    .isPresent();
        }
        String domain = name.startsWith("*.") ? name.substring(1) : name;
        return domain.startsWith(".") ? host.endsWith(domain) : ("." + host).endsWith("." + domain);
    }
}
