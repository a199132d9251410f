package dev.upshift.sandbox.eks;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.Digests;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Resources;
import dev.upshift.model.kube.Taint;
import dev.upshift.sandbox.fleet.LaunchedNodes;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Instance types and AMIs, worked out from their names. */
final class Hardware {

    private static final String CONTAINERD_2 = "containerd://2.1.4";
    private static final Pattern TYPE = Pattern.compile("([a-z]+)\\d[a-z-]*\\.(\\d{0,3})(medium|large|xlarge)");
    private static final KubeVersion LAST_AMAZON_LINUX_2 = new KubeVersion(1, 32);
    private static final KubeVersion FIRST_CONTAINERD_2 = new KubeVersion(1, 34);
    private static final long MIB_PER_GIB = 1024;
    private static final long RESERVED_MILLIS = 80;
    private static final long RESERVED_MIB = 1024;
    private static final int PODS_PER_NODE = 58;

    private Hardware() {}

    static Optional<InstanceType> instanceType(String name) {
        Matcher type = TYPE.matcher(name);
        if (!type.matches()) {
            return Optional.empty();
        }
        int multiple = type.group(2).isEmpty() ? 1 : Integer.parseInt(type.group(2));
        int vcpus = type.group(3).equals("xlarge") ? 4 * multiple : 2;
        String family = type.group(1);
        int gibPerVcpu = switch (family) {
            case "c" -> 2;
            case "r" -> 8;
            default -> 4;
        };
        int gpus = Set.of("g", "p", "inf", "trn").contains(family) ? 1 : 0;
        return Optional.of(new InstanceType(name, vcpus, MIB_PER_GIB * vcpus * gibPerVcpu, gpus, network(vcpus)));
    }

    /** The limits of the m6i family, which most others share. */
    static InstanceType.Network network(int vcpus) {
        if (vcpus <= 2) {
            return new InstanceType.Network(3, 10, true);
        }
        if (vcpus <= 8) {
            return new InstanceType.Network(4, 15, true);
        }
        return vcpus <= 48 ? new InstanceType.Network(8, 30, true) : new InstanceType.Network(15, 50, true);
    }

    /** Those that a pattern can find. Any other well-formed name works too. */
    static Stream<String> commonTypes() {
        return Stream.of("c6i", "m6i", "r6i", "g5", "g6")
                .flatMap(family ->
                        Stream.of("large", "xlarge", "2xlarge", "4xlarge").map(size -> family + "." + size))
                .filter(type -> !type.matches("g.*\\.large"));
    }

    static boolean hasAmi(AmiType type, KubeVersion version) {
        return !type.isAmazonLinux2() || !version.isAfter(LAST_AMAZON_LINUX_2);
    }

    static String release(AmiType type, KubeVersion version) {
        return type.name().startsWith("BOTTLEROCKET") ? "1.52.0-b7ac6e1a" : version + ".4-20261026";
    }

    static Node node(
            String name,
            InstanceType type,
            AmiType ami,
            KubeVersion kubelet,
            Map<String, String> labels,
            List<Taint> taints,
            Instant now) {
        Map<String, String> all = new TreeMap<>(Map.of(
                "kubernetes.io/os",
                "linux",
                Node.ARCHITECTURE_LABEL,
                ami.architecture().orElse("amd64")));
        all.putAll(labels);
        all.put(Node.HOSTNAME_LABEL, name);
        all.put(Node.INSTANCE_TYPE_LABEL, type.name());
        Resources allocatable = new Resources(
                type.vcpus() * 1000L - RESERVED_MILLIS, (type.memoryMib() - RESERVED_MIB) << 20, type.gpus());
        String runtime = kubelet.isAtLeast(FIRST_CONTAINERD_2) ? CONTAINERD_2 : "containerd://1.7.27";
        return new Node(
                name,
                kubelet,
                /* ready= */ true,
                /* cordoned= */ false,
                now,
                Map.copyOf(all),
                taints,
                allocatable,
                PODS_PER_NODE,
                osImage(ami),
                runtime,
                instanceId(name));
    }

    static String instanceId(String nodeName) {
        return "i-0" + Digests.sha256(nodeName).substring(0, 16);
    }

    /**
     * Returns a replacement node of the same type, as it would start from a newer AMI. Its name comes from its labels.
     */
    static Node successor(Node old, Map<String, String> labels, KubeVersion kubelet, Instant now) {
        String name = requireNonNull(labels.get(Node.HOSTNAME_LABEL));
        String runtime = kubelet.isAtLeast(FIRST_CONTAINERD_2) ? CONTAINERD_2 : old.containerRuntime();
        return old.sibling(name, kubelet, now, labels, LaunchedNodes.taintsOf(old), runtime)
                .onInstance(instanceId(name));
    }

    private static String osImage(AmiType ami) {
        if (ami.isAmazonLinux2()) {
            return "Amazon Linux 2";
        }
        return ami.name().startsWith("BOTTLEROCKET") ? "Bottlerocket OS 1.52.0" : "Amazon Linux 2023.9.20261026";
    }
}
