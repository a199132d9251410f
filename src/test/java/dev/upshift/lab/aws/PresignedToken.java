package dev.upshift.lab.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.upshift.lab.aws.wire.SignatureScope;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The presigned GetCallerIdentity URL inside a bearer token. What is wrong with one is an illegal argument. */
record PresignedToken(String host, SortedMap<String, String> parameters) {
    private static final String PREFIX = "k8s-aws-v1.";
    private static final int MAX_LENGTH = 4096;
    private static final int MAX_EXPIRES_SECONDS = 900;
    private static final Pattern STS_HOST = Pattern.compile("sts(\\.[a-z0-9-]+)?\\.amazonaws\\.com(\\.cn)?");
    private static final String SIGNATURE = "X-Amz-Signature";
    private static final String SESSION_TOKEN = "X-Amz-Security-Token";
    private static final String ALGORITHM = "AWS4-HMAC-SHA256";
    private static final String SIGNED_HEADERS = "host;x-k8s-aws-id";
    private static final Set<String> ALLOWED = Set.of(
            "Action",
            "Version",
            "X-Amz-Algorithm",
            "X-Amz-Credential",
            "X-Amz-Date",
            "X-Amz-Expires",
            "X-Amz-SignedHeaders",
            SESSION_TOKEN,
            SIGNATURE);
    private static final DateTimeFormatter AMZ_DATE = DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssX", Locale.ROOT);

    static PresignedToken parse(String token) {
        require(token.startsWith(PREFIX), "the token lacks the prefix " + PREFIX);
        require(token.length() <= MAX_LENGTH, "the token is too long");
        require(!token.contains("="), "the token is padded");
        URI url = URI.create(new String(Base64.getUrlDecoder().decode(token.substring(PREFIX.length())), UTF_8));
        require("https".equals(url.getScheme()) && "/".equals(url.getPath()), "the URL is not https://HOST/");
        require(STS_HOST.matcher(url.getAuthority()).matches(), url.getAuthority() + " is not an STS host");
        SortedMap<String, String> parameters = new TreeMap<>();
        for (String pair : requireNonNullElse(url.getRawQuery(), "").split("&")) {
            String[] parts = pair.split("=", 2);
            require(parts.length == 2 && ALLOWED.contains(parts[0]), "the parameter " + parts[0] + " is not allowed");
            require(parameters.put(parts[0], URLDecoder.decode(parts[1], UTF_8)) == null, parts[0] + " is repeated");
        }
        return new PresignedToken(url.getHost(), parameters);
    }

    Instant signedAt() {
        return AMZ_DATE.parse(parameter("X-Amz-Date"), Instant::from);
    }

    void verify(LabAccount account, Identities identities) {
        require(parameter("Action").equals("GetCallerIdentity"), "the action is not GetCallerIdentity");
        require(parameter("X-Amz-SignedHeaders").equals(SIGNED_HEADERS), "the cluster's name is not signed");
        int expires = Integer.parseInt(parameter("X-Amz-Expires"));
        require(expires >= 0 && expires <= MAX_EXPIRES_SECONDS, "X-Amz-Expires is out of range");
        SignatureScope scope = SignatureScope.find(parameter("X-Amz-Credential"))
                .filter(found -> found.service().equals("sts") && host.contains(found.region()))
                .orElseThrow(() -> new IllegalArgumentException("the credential is not scoped to " + host));
        String secret = identities
                .secretOf(scope.accessKeyId())
                .orElseThrow(() -> new IllegalArgumentException("the access key is unknown"));
        require(
                identities
                        .sessionTokenOf(scope.accessKeyId())
                        .equals(Optional.ofNullable(parameters.get(SESSION_TOKEN))),
                "the session token is wrong");
        require(
                signature(account.cluster(), scope, secret).equals(parameter(SIGNATURE)),
                "the signature does not match");
    }

    private String signature(String cluster, SignatureScope scope, String secret) {
        String query = parameters.entrySet().stream()
                .filter(parameter -> !parameter.getKey().equals(SIGNATURE))
                .map(parameter -> parameter.getKey() + "=" + URLEncoder.encode(parameter.getValue(), UTF_8))
                .collect(joining("&"));
        String headers = "host:" + host + "\nx-k8s-aws-id:" + cluster + "\n";
        try {
            String request = String.join("\n", "GET", "/", query, headers, SIGNED_HEADERS, sha256(""));
            String toSign = String.join(
                    "\n", ALGORITHM, parameter("X-Amz-Date"), String.join("/", scope.parts()), sha256(request));
            byte[] key = ("AWS4" + secret).getBytes(UTF_8);
            for (String part : scope.parts()) {
                key = hmac(key, part);
            }
            return HexFormat.of().formatHex(hmac(key, toSign));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String sha256(String text) throws GeneralSecurityException {
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    }

    private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        return mac.doFinal(text.getBytes(UTF_8));
    }

    private String parameter(String name) {
        require(parameters.containsKey(name), name + " is missing");
        return parameters.get(name);
    }

    private static void require(boolean holds, String objection) {
        if (!holds) {
            throw new IllegalArgumentException(objection);
        }
    }
}
