package dev.upshift.aws;

import dev.upshift.aws.client.AwsFailures;
import dev.upshift.aws.client.Clients;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.AmiRelease;
import dev.upshift.model.aws.AmiType;
import dev.upshift.port.SsmPort;
import java.util.Optional;
import software.amazon.awssdk.services.ssm.model.GetParameterResponse;
import software.amazon.awssdk.services.ssm.model.Parameter;

/** Implements {@link SsmPort} with the Systems Manager API. */
record SsmAdapter(Clients clients) implements SsmPort {
    @Override
    public Optional<AmiRelease> recommendedRelease(AmiType amiType, KubeVersion version) {
        return releaseParameter(amiType, version)
                .flatMap(this::find)
                .map(GetParameterResponse::parameter)
                .map(Parameter::value)
                .map(release -> new AmiRelease(amiType, version, release));
    }

    @Override
    public Optional<Boolean> publishesAmi(String parameter) {
        return Optional.of(find(parameter).isPresent());
    }

    private Optional<GetParameterResponse> find(String name) {
        return AwsFailures.ifFound(
                () -> clients.ssm("GetParameter", ssm -> ssm.getParameter(request -> request.name(name))));
    }

    /** Empty for custom and Windows AMIs, and for types that are newer than this table. */
    static Optional<String> releaseParameter(AmiType type, KubeVersion version) {
        return switch (type.name()) {
            case "AL2023_x86_64_STANDARD" -> amazonLinux(version, "amazon-linux-2023/x86_64/standard");
            case "AL2023_x86_64_NVIDIA" -> amazonLinux(version, "amazon-linux-2023/x86_64/nvidia");
            case "AL2023_x86_64_NEURON" -> amazonLinux(version, "amazon-linux-2023/x86_64/neuron");
            case "AL2023_ARM_64_STANDARD" -> amazonLinux(version, "amazon-linux-2023/arm64/standard");
            case "AL2023_ARM_64_NVIDIA" -> amazonLinux(version, "amazon-linux-2023/arm64/nvidia");
            case "AL2_x86_64" -> amazonLinux(version, "amazon-linux-2");
            case "AL2_x86_64_GPU" -> amazonLinux(version, "amazon-linux-2-gpu");
            case "AL2_ARM_64" -> amazonLinux(version, "amazon-linux-2-arm64");
            case "BOTTLEROCKET_x86_64" -> bottlerocket(version + "/x86_64");
            case "BOTTLEROCKET_ARM_64" -> bottlerocket(version + "/arm64");
            case "BOTTLEROCKET_x86_64_NVIDIA" -> bottlerocket(version + "-nvidia/x86_64");
            case "BOTTLEROCKET_ARM_64_NVIDIA" -> bottlerocket(version + "-nvidia/arm64");
            case "BOTTLEROCKET_x86_64_FIPS" -> bottlerocket(version + "-fips/x86_64");
            case "BOTTLEROCKET_ARM_64_FIPS" -> bottlerocket(version + "-fips/arm64");
            case "BOTTLEROCKET_x86_64_NVIDIA_FIPS" -> bottlerocket(version + "-nvidia-fips/x86_64");
            case "BOTTLEROCKET_ARM_64_NVIDIA_FIPS" -> bottlerocket(version + "-nvidia-fips/arm64");
            default -> Optional.empty();
        };
    }

    private static Optional<String> amazonLinux(KubeVersion version, String variant) {
        return Optional.of(
                "/aws/service/eks/optimized-ami/" + version + "/" + variant + "/recommended/release_version");
    }

    private static Optional<String> bottlerocket(String variant) {
        return Optional.of("/aws/service/bottlerocket/aws-k8s-" + variant + "/latest/image_version");
    }
}
