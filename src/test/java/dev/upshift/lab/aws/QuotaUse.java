package dev.upshift.lab.aws;

import static java.util.stream.Collectors.toCollection;

import dev.upshift.model.Names;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.port.QuotasPort;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The port tells how many vCPUs of a quota are used, and EC2 only which instances run. So each use is broken into
 * instances whose sizes are powers of two, of made-up types such as {@code m0.16vcpus}.
 */
record QuotaUse(QuotasPort quotas) {
    static final Set<QuotasPort.QuotaKey> KEYS = Arrays.stream(QuotaClass.values())
            .flatMap(quotaClass -> Stream.of(CapacityType.ON_DEMAND, CapacityType.SPOT)
                    .filter(market -> quotaClass.code(market).isPresent())
                    .map(market -> new QuotasPort.QuotaKey(quotaClass, market)))
            .collect(toCollection(LinkedHashSet::new));

    private static final Pattern MADE_UP_TYPE = Pattern.compile("[a-z]+0\\.(\\d+)vcpus");

    record Instance(String type, CapacityType market) {}

    List<Instance> instances() {
        return quotas.vcpuQuotas(KEYS).stream().flatMap(QuotaUse::instances).toList();
    }

    static Optional<InstanceType> madeUpType(String name) {
        return Optional.of(MADE_UP_TYPE.matcher(name))
                .filter(Matcher::matches)
                .map(match -> new InstanceType(name, Integer.parseInt(match.group(1)), 1024, 0, null));
    }

    private static Stream<Instance> instances(VcpuQuota quota) {
        return IntStream.iterate(1, vcpus -> vcpus <= quota.used(), vcpus -> vcpus * 2)
                .filter(vcpus -> (quota.used() & vcpus) != 0)
                .mapToObj(vcpus -> new Instance(family(quota.quotaClass()) + "0." + vcpus + "vcpus", quota.market()));
    }

    private static String family(QuotaClass quotaClass) {
        return switch (quotaClass) {
            case STANDARD -> "m";
            case G_AND_VT -> "g";
            case HIGH_MEMORY -> "u";
            default -> Names.of(quotaClass);
        };
    }
}
