package dev.upshift.kube.client;

import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;

/**
 * Checks a server's certificate against {@code tls-server-name} instead of the address that was dialled, which fabric8
 * does not do on the JDK's HTTP client. The chain is checked as usual.
 */
final class NamedServerTrust extends X509ExtendedTrustManager {
    private static final Set<Integer> DNS_AND_IP_NAMES = Set.of(2, 7);

    private final X509TrustManager authorities;
    private final String serverName;

    NamedServerTrust(TrustManager[] managers, String serverName) {
        this.authorities = (X509TrustManager) managers[0];
        this.serverName = serverName;
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        authorities.checkServerTrusted(chain, authType);
        Collection<List<?>> names = Objects.requireNonNullElse(chain[0].getSubjectAlternativeNames(), List.of());
        if (names.stream().noneMatch(this::covers)) {
            throw new CertificateException("the server's certificate is not for the tls-server-name " + serverName);
        }
    }

    private boolean covers(List<?> alternativeName) {
        String wildcard = serverName.replaceFirst("^[^.]+\\.", "*.");
        return DNS_AND_IP_NAMES.contains((Integer) alternativeName.get(0))
                && alternativeName.get(1) instanceof String name
                && (name.equalsIgnoreCase(serverName) || name.equalsIgnoreCase(wildcard));
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        checkServerTrusted(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        checkServerTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw new CertificateException("Only servers are checked");
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return authorities.getAcceptedIssuers();
    }
}
