package dev.upshift.model.aws;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Optional;

/** A node group's {@code amiType}, as EKS spells it. The set keeps growing, so it is not an enum. */
public record AmiType(@JsonValue String name) {
    public static final AmiType CUSTOM = new AmiType("CUSTOM");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public AmiType {}

    public boolean isCustom() {
        return equals(CUSTOM);
    }

    public boolean isBottlerocket() {
        return name.startsWith("BOTTLEROCKET_");
    }

    /** Such as {@code AL2023} or {@code BOTTLEROCKET}. */
    public String family() {
        return name.replaceFirst("_.*", "");
    }

    /** As the label {@code kubernetes.io/arch} has it. A custom AMI does not tell. */
    public Optional<String> architecture() {
        return isCustom() ? Optional.empty() : Optional.of(name.contains("ARM_64") ? "arm64" : "amd64");
    }

    /** For Amazon Linux 2, its counterpart on AL2023. Any other stays as it is. */
    public AmiType successor() {
        return switch (name) {
            case "AL2_x86_64" -> new AmiType("AL2023_x86_64_STANDARD");
            case "AL2_x86_64_GPU" -> new AmiType("AL2023_x86_64_NVIDIA");
            case "AL2_ARM_64" -> new AmiType("AL2023_ARM_64_STANDARD");
            default -> this;
        };
    }

    public boolean isAmazonLinux2() {
        return name.startsWith("AL2_");
    }

    @Override
    public String toString() {
        return name;
    }
}
