package dev.upshift.policy.network;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.kube.IntOrPercent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Computes the extra nodes that EKS launches during a managed node group update, following the user guide's
 * <a href="https://docs.aws.amazon.com/eks/latest/userguide/managed-node-update-behavior.html">update behavior</a>.
 */
public final class Surge {
    private static final int INSTANCES_PER_ZONE = 2;

    /** EKS never takes more nodes out at once, whatever the percentage comes to. */
    private static final int MAX_UNAVAILABLE_LIMIT = 100;

    private Surge() {}

    /** How many extra instances EKS may launch. */
    public static int of(Nodegroup group, List<Subnet> subnets) {
        return of(group, subnets, group.updateConfig());
    }

    /** The same, if the node group were updated with a different update configuration. */
    public static int of(Nodegroup group, List<Subnet> subnets, UpdateConfig config) {
        int size = group.scaling().desired();
        if (size == 0 || config.strategy() == UpdateConfig.Strategy.MINIMAL) {
            return 0;
        }
        return Math.max(INSTANCES_PER_ZONE * zones(group, subnets), nodesAtOnce(config, size));
    }

    /** How many nodes of a group of this size EKS drains at a time. */
    public static int nodesAtOnce(UpdateConfig config, int size) {
        Integer percentage = config.maxUnavailablePercentage();
        int wanted = percentage == null
                ? Objects.requireNonNullElse(config.maxUnavailable(), 1)
                : new IntOrPercent(percentage, true).roundedUp(size);
        return Math.max(1, Math.min(wanted, MAX_UNAVAILABLE_LIMIT));
    }

    /** A subnet that could not be read counts as a zone of its own, which errs on the high side. */
    private static int zones(Nodegroup group, List<Subnet> subnets) {
        Map<String, String> zoneBySubnet = new HashMap<>();
        subnets.forEach(subnet -> zoneBySubnet.put(subnet.id(), subnet.zone()));
        return (int) group.subnetIds().stream()
                .map(id -> zoneBySubnet.getOrDefault(id, id))
                .distinct()
                .count();
    }
}
