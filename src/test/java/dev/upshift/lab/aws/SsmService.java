package dev.upshift.lab.aws;

import static dev.upshift.lab.aws.wire.WireTrees.object;

import dev.upshift.lab.aws.wire.AwsError;
import dev.upshift.lab.aws.wire.AwsService;
import dev.upshift.lab.aws.wire.Protocol;
import dev.upshift.lab.aws.wire.WireRequest;
import dev.upshift.lab.aws.wire.WireTrees;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.AmiRelease;
import dev.upshift.model.aws.AmiType;
import dev.upshift.port.SsmPort;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The public parameters that name AMI releases. */
record SsmService(SsmPort ssm) implements AwsService {
    private static final Pattern AMAZON_LINUX =
            Pattern.compile("/aws/service/eks/optimized-ami/(?<version>1\\.\\d+)/amazon-linux-"
                    + "(2023/(?<arch>x86_64|arm64)/(?<flavour>standard|nvidia|neuron)|2(?<suffix>|-gpu|-arm64))"
                    + "/recommended/release_version");
    private static final Pattern BOTTLEROCKET = Pattern.compile(
            "/aws/service/bottlerocket/aws-k8s-(?<version>1\\.\\d+)(?<flavour>|-nvidia|-fips|-nvidia-fips)/(?<arch>x86_64|arm64)"
                    + "/latest/image_version");

    @Override
    public Protocol protocol() {
        return Protocol.AWS_JSON;
    }

    @Override
    public Operation route(WireRequest request) {
        return Operation.among(Map.of("GetParameter", this::parameter), request.target(), request.json());
    }

    private ObjectNode parameter(JsonNode input) {
        String name = WireTrees.required(input, "Name");
        AmiRelease release = release(name).orElseThrow(() -> new AwsError(400, "ParameterNotFound", ""));
        return object("Parameter", object("Name", name, "Type", "String", "Value", release.release()));
    }

    private Optional<AmiRelease> release(String name) {
        Matcher linux = AMAZON_LINUX.matcher(name);
        if (linux.matches()) {
            return release(amazonLinuxType(linux), linux);
        }
        Matcher rocket = BOTTLEROCKET.matcher(name);
        if (rocket.matches()) {
            return release(
                    "BOTTLEROCKET_" + architecture(rocket)
                            + rocket.group("flavour").replace('-', '_').toUpperCase(Locale.ROOT),
                    rocket);
        }
        return Optional.empty();
    }

    private Optional<AmiRelease> release(String amiType, Matcher name) {
        return KubeVersion.tryParse(name.group("version"))
                .flatMap(version -> ssm.recommendedRelease(new AmiType(amiType), version));
    }

    private static String amazonLinuxType(Matcher name) {
        if (name.group("suffix") == null) {
            return "AL2023_" + architecture(name) + "_" + name.group("flavour").toUpperCase(Locale.ROOT);
        }
        return switch (name.group("suffix")) {
            case "-gpu" -> "AL2_x86_64_GPU";
            case "-arm64" -> "AL2_ARM_64";
            default -> "AL2_x86_64";
        };
    }

    private static String architecture(Matcher name) {
        return name.group("arch").equals("arm64") ? "ARM_64" : "x86_64";
    }
}
