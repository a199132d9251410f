package dev.upshift.lab.aws.wire;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The credential of a SigV4 signature: {@code KEY/DATE/REGION/SERVICE/aws4_request}. */
public record SignatureScope(String accessKeyId, String date, String region, String service) {
    private static final Pattern CREDENTIAL = Pattern.compile("([\\w-]+)/(\\d{8})/([\\w-]+)/([\\w-]+)/aws4_request");

    public static Optional<SignatureScope> find(String text) {
        return CREDENTIAL
                .matcher(text)
                .results()
                .findFirst()
                .map(match -> new SignatureScope(match.group(1), match.group(2), match.group(3), match.group(4)));
    }

    public List<String> parts() {
        return List.of(date, region, service, "aws4_request");
    }
}
