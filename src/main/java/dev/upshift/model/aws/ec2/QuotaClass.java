package dev.upshift.model.aws.ec2;

import dev.upshift.model.aws.CapacityType;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The groups of instance families that share a vCPU quota, with their Service Quotas codes. */
public enum QuotaClass {
    // Longer prefixes come first: inf2 is not an I family.
    INF("L-1945791B", "L-B5D1601B", "inf"),
    TRN("L-2C3B7624", "L-6B0D517C", "trn"),
    DL("L-6E869C2A", "L-85EED4F7", "dl"),
    HPC("L-F7808C92", null, "hpc"),
    MAC(null, null, "mac"),
    G_AND_VT("L-DB2E81BA", "L-3819A6DF", "g", "vt"),
    P("L-417A185B", "L-7212CCBC", "p"),
    F("L-74FC7D96", "L-88CF9481", "f"),
    X("L-7295265B", "L-E3A00192", "x"),
    HIGH_MEMORY("L-43DA4232", null, "u"),
    STANDARD("L-1216C47A", "L-34B43A08", "a", "c", "d", "h", "i", "m", "r", "t", "z");

    private final @Nullable String onDemandCode;
    private final @Nullable String spotCode;
    private final List<String> prefixes;

    QuotaClass(@Nullable String onDemandCode, @Nullable String spotCode, String... prefixes) {
        this.onDemandCode = onDemandCode;
        this.spotCode = spotCode;
        this.prefixes = List.of(prefixes);
    }

    public static Optional<QuotaClass> of(String instanceType) {
        return Arrays.stream(values())
                .filter(quotaClass -> quotaClass.prefixes.stream().anyMatch(instanceType::startsWith))
                .findFirst();
    }

    /** Empty where no vCPU quota applies. */
    public Optional<String> code(CapacityType market) {
        return switch (market) {
            case ON_DEMAND -> Optional.ofNullable(onDemandCode);
            case SPOT -> Optional.ofNullable(spotCode);
            case CAPACITY_BLOCK, UNKNOWN -> Optional.empty();
        };
    }
}
