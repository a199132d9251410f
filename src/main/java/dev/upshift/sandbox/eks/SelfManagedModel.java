package dev.upshift.sandbox.eks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.kube.Node;
import dev.upshift.sandbox.fleet.LaunchedNodes;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.Timing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Auto Scaling for the user's own groups. A launch template version that is new to a group has the control plane's kubelet. */
record SelfManagedModel(Account account) {
    void configure(String name, long version, int max, int desired) {
        AccountResources.Fleet fleet = Optional.ofNullable(account.fleets.get(name))
                .orElseThrow(() -> AwsRefusals.invalid("AutoScalingGroup name not found - " + name));
        SelfManagedGroup group = fleet.group();
        if (desired > max || desired < group.scaling().min()) {
            throw AwsRefusals.invalid("Desired capacity must be between the min size and the max size");
        }
        Node like = group.launches(version)
                ? fleet.like()
                : Hardware.successor(fleet.like(), fleet.like().labels(), account.cluster.version(), account.now);
        SelfManagedGroup changed = group.with(max, desired, Long.toString(version), group.instances());
        account.fleets.put(name, new AccountResources.Fleet(changed, fleet.role(), like, fleet.booting()));
    }

    void terminate(String id, boolean shrinks) {
        AccountResources.Fleet fleet = account.fleets.values().stream()
                .filter(candidate -> candidate.group().instances().stream()
                        .anyMatch(instance -> instance.id().equals(id)))
                .findFirst()
                .orElseThrow(() -> AwsRefusals.invalid("Instance Id not found - " + id));
        Nodegroup.Scaling sizes = fleet.group().scaling();
        Map<String, Instant> booting = new TreeMap<>(fleet.booting());
        booting.remove(id);
        store(
                fleet,
                sizes.desired() - (shrinks ? 1 : 0),
                fleet.group().instances().stream()
                        .filter(instance -> !instance.id().equals(id))
                        .toList(),
                booting);
        account.fleet.nodes().stream()
                .filter(node -> id.equals(node.instanceId()))
                .forEach(node -> account.fleet.remove(node.name()));
    }

    boolean isBusy() {
        return account.fleets.values().stream().anyMatch(SelfManagedModel::isShort);
    }

    private static boolean isShort(AccountResources.Fleet fleet) {
        return !fleet.booting().isEmpty()
                || fleet.group().instances().size() < fleet.group().scaling().desired();
    }

    void advance() {
        List.copyOf(account.fleets.values()).stream()
                .filter(SelfManagedModel::isShort)
                .forEach(this::advance);
    }

    private void advance(AccountResources.Fleet fleet) {
        SelfManagedGroup group = fleet.group();
        List<SelfManagedGroup.Member> instances = new ArrayList<>(group.instances());
        Map<String, Instant> booting = new TreeMap<>(fleet.booting());
        String version = requireNonNullElse(group.templateVersion(), "");
        while (instances.size() < group.scaling().desired() && !account.conditions.has(Fault.NO_CAPACITY)) {
            String id = Hardware.instanceId(account.nextNodeName());
            instances.add(new SelfManagedGroup.Member(id, version.matches("\\d+") ? Long.valueOf(version) : null));
            booting.put(id, account.now);
        }
        for (String id : List.copyOf(booting.keySet())) {
            if (account.hasPassed(Timing.NODE_BOOT, requireNonNull(booting.get(id)))
                    && !account.conditions.has(Fault.NODE_NEVER_JOINS)) {
                Map<String, String> labels = LaunchedNodes.labelsOf(fleet.like());
                labels.put(Node.HOSTNAME_LABEL, account.nextNodeName());
                account.fleet.join(
                        Hardware.successor(fleet.like(), labels, fleet.like().kubelet(), account.now)
                                .onInstance(id));
                booting.remove(id);
            }
        }
        store(fleet, group.scaling().desired(), instances, booting);
    }

    private void store(
            AccountResources.Fleet fleet,
            int desired,
            List<SelfManagedGroup.Member> instances,
            Map<String, Instant> booting) {
        SelfManagedGroup group = fleet.group();
        SelfManagedGroup changed = group.with(group.scaling().max(), desired, group.templateVersion(), instances);
        account.fleets.put(group.name(), new AccountResources.Fleet(changed, fleet.role(), fleet.like(), booting));
    }
}
