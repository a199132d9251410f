package dev.upshift.sandbox.eks;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Taint;
import dev.upshift.sandbox.fleet.LaunchedNodes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Works out the node that an instance of a managed node group registers. */
record GroupNodes(Account account, Machines machines) {
    /** A running node that shows what the API does not: the labels and taints from user data, and what the kubelet reserves. */
    private record Example(Node node, Nodegroup group) {}

    Node nodeOf(Instance instance, InstanceType type) {
        Nodegroup group = machines.groupOf(instance);
        Optional<Example> example = exampleFor(group);
        Map<String, String> labels = new TreeMap<>();
        Set<Taint> taints = new LinkedHashSet<>();
        example.ifPresent(other -> {
            labels.putAll(LaunchedNodes.labelsOf(other.node()));
            labels.keySet().removeAll(other.group().labels().keySet());
            taints.addAll(LaunchedNodes.taintsOf(other.node()));
            other.group().taints().forEach(taints::remove);
        });
        labels.putAll(group.labels());
        taints.addAll(group.taints());
        labels.put(Node.NODEGROUP_LABEL, group.name());
        String zone = machines.zoneOf(instance);
        if (!zone.isEmpty()) {
            labels.put(Node.ZONE_LABEL, zone);
        }
        Nodegroup.Template template = instance.launch().template();
        if (template != null) {
            labels.put(Node.TEMPLATE_VERSION_LABEL, Long.toString(template.version()));
        }
        KubeVersion kubelet = instance.launch().kubelet();
        Node node = Hardware.node(
                instance.name(), type, group.amiType(), kubelet, labels, List.copyOf(taints), account.now);
        return example.map(Example::node)
                .filter(other -> other.label(Node.INSTANCE_TYPE_LABEL).equals(Optional.of(instance.type())))
                .map(other -> Hardware.successor(other, node.labels(), kubelet, account.now)
                        .withTaints(node.taints()))
                .orElse(node);
    }

    /** A node of the group itself, or else of one that launches the same machines, as the original of a canary does. */
    private Optional<Example> exampleFor(Nodegroup group) {
        return anyNodeOf(group)
                .or(() -> account.nodegroups.values().stream()
                        .filter(other -> launchAlike(group, other))
                        .flatMap(other -> anyNodeOf(other).stream())
                        .findFirst());
    }

    private Optional<Example> anyNodeOf(Nodegroup group) {
        return machines.of(group.name()).stream()
                .flatMap(instance -> account.fleet.node(instance.name()).stream())
                .findFirst()
                .map(node -> new Example(node, group));
    }

    private static boolean launchAlike(Nodegroup one, Nodegroup other) {
        return one.amiType().equals(other.amiType())
                && one.market() == other.market()
                && one.instanceTypes().equals(other.instanceTypes())
                && templateIdOf(one).equals(templateIdOf(other));
    }

    private static Optional<String> templateIdOf(Nodegroup group) {
        return Optional.ofNullable(group.launchTemplate()).map(Nodegroup.Template::id);
    }
}
