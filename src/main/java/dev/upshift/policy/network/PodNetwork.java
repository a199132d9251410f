package dev.upshift.policy.network;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Source;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.snapshot.Snapshot;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Describes how the cluster's pods get their IP addresses, based on the settings of the running VPC CNI. */
public final class PodNetwork {
    private static final Version FIRST_WITH_DISCOVERY = Version.parse("v1.18.0");
    private static final String DEFAULT_ENI_CONFIG_LABEL = "k8s.amazonaws.com/eniConfig";

    /** VPC CNI v1.15 and later prefer this label to any other. */
    private static final String EXTERNAL_ENI_CONFIG_LABEL = "vpc.amazonaws.com/externalEniConfig";

    private final @Nullable AddonInstall cni;
    private final Mode mode;

    public enum Mode {
        /** Only a node's own address comes from an IPv4 subnet: the cluster uses IPv6, or another CNI. */
        NODES_ONLY,
        SECONDARY_ADDRESSES,
        PREFIXES
    }

    private PodNetwork(Cluster cluster, Snapshot.Kubernetes kubernetes, boolean addonsRead) {
        cni = kubernetes.install(DefaultAddon.VPC_CNI).orElse(null);
        // Where aws-node could not be read, EKS's default is the best guess.
        boolean absent = cni == null ? addonsRead : runsNowhere(kubernetes);
        if (absent || cluster.ipv6() || flag("ENABLE_IPv6")) {
            mode = Mode.NODES_ONLY;
        } else {
            mode = flag("ENABLE_PREFIX_DELEGATION") ? Mode.PREFIXES : Mode.SECONDARY_ADDRESSES;
        }
    }

    public static PodNetwork of(Snapshot snapshot) {
        return new PodNetwork(snapshot.cluster(), snapshot.kubernetes(), snapshot.wasRead(Source.Type.DEFAULT_ADDONS));
    }

    /** For the reader of a snapshot, which has yet to learn what could not be read. */
    public static PodNetwork of(Cluster cluster, Snapshot.Kubernetes kubernetes) {
        return new PodNetwork(cluster, kubernetes, false);
    }

    /** Cilium and Calico are often installed beside an aws-node whose node selector matches no node. */
    private static boolean runsNowhere(Snapshot.Kubernetes kubernetes) {
        return !kubernetes.nodes().isEmpty()
                && kubernetes.workloads().stream()
                        .anyMatch(workload -> workload.ref().equals(DefaultAddon.VPC_CNI.workload())
                                && workload.replicas().desired() == 0);
    }

    public Mode mode() {
        return mode;
    }

    /** An instance type that cannot be given prefixes falls back to secondary addresses. */
    Mode modeOf(InstanceType.Network hardware) {
        return mode == Mode.PREFIXES && !hardware.prefixes() ? Mode.SECONDARY_ADDRESSES : mode;
    }

    public boolean usesCustomNetworking() {
        return mode != Mode.NODES_ONLY && flag("AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG");
    }

    public boolean discoversSubnets() {
        boolean byDefault = Optional.ofNullable(cni)
                .flatMap(install -> install.image().version())
                .map(version -> version.isAtLeast(FIRST_WITH_DISCOVERY))
                .orElse(true);
        return mode != Mode.NODES_ONLY
                && !usesCustomNetworking()
                && text("ENABLE_SUBNET_DISCOVERY").map(PodNetwork::isTrue).orElse(byDefault);
    }

    boolean hasTrunkInterface() {
        return flag("ENABLE_POD_ENI");
    }

    /** The name of the ENIConfig that a node's labels select, if they select one. */
    Optional<String> eniConfigOf(Map<String, String> labels) {
        return Optional.ofNullable(labels.get(EXTERNAL_ENI_CONFIG_LABEL))
                .or(() -> Optional.ofNullable(
                        labels.get(text("ENI_CONFIG_LABEL_DEF").orElse(DEFAULT_ENI_CONFIG_LABEL))));
    }

    /** As the VPC CNI does, this takes the default for anything but a whole number. */
    int number(String variable, int otherwise) {
        return text(variable)
                .filter(text -> text.matches("\\d{1,6}"))
                .map(Integer::parseInt)
                .orElse(otherwise);
    }

    private boolean flag(String variable) {
        return text(variable).filter(PodNetwork::isTrue).isPresent();
    }

    private static boolean isTrue(String text) {
        return Set.of("1", "t", "true").contains(text.toLowerCase(Locale.ROOT));
    }

    private Optional<String> text(String variable) {
        return Optional.ofNullable(cni)
                .flatMap(install -> install.setting("env." + variable))
                .filter(JsonNode::isValueNode)
                .map(JsonNode::asString);
    }
}
