package dev.upshift.proof.window;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Canary;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Taint;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.Ports;
import dev.upshift.proof.monitor.ActualCluster;
import dev.upshift.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the cluster's users have set, against which the cluster itself is judged. It never reads what Upshift has
 * recorded, so it shares no mistake with it.
 */
public final class UserValues {
    /** Where a user wrote over a value that Upshift had taken away, either of the user's values is right. */
    private final Map<Setting, Set<Object>> wanted = new LinkedHashMap<>();

    enum Field {
        SIZES,
        UPDATE_CONFIG,
        LAUNCH_TEMPLATE,
        REPLICAS,
        PACE,
        FAILS_CLOSED,
        BUDGETS,
        CPU_LIMIT
    }

    record Setting(Field field, String name) {}

    /** @param word what a report of it must contain */
    public record Difference(String word, String detail, boolean outage) {}

    public UserValues(Sandbox sandbox) {
        adoptNewObjects(sandbox);
    }

    UserValues(UserValues other) {
        wanted.putAll(other.wanted);
    }

    /** @param edit gives the setting that value, or throws */
    void set(Sandbox sandbox, Setting setting, Object value, Runnable edit) {
        adoptNewObjects(sandbox);
        Set<Object> values = new HashSet<>(Set.of(value));
        if (setting.field() != Field.UPDATE_CONFIG
                && !isAsWanted(setting, valuesIn(sandbox).get(setting))) {
            values.addAll(wanted.get(setting));
        }
        edit.run();
        wanted.put(setting, values);
    }

    public List<Difference> differences(Sandbox sandbox) {
        adoptNewObjects(sandbox);
        List<Difference> found = new ArrayList<>();
        valuesIn(sandbox).forEach((setting, value) -> {
            if (!isAsWanted(setting, value)) {
                String detail =
                        "%s of %s is %s, not %s".formatted(setting.field(), setting.name(), value, wanted.get(setting));
                found.add(new Difference(setting.name(), detail, isOutage(setting, value)));
            }
        });
        Ports ports = sandbox.ports();
        List<String> temporary = new ActualCluster(ports).temporaryGroups();
        temporary.forEach(
                group -> found.add(new Difference(group, "the temporary node group " + group + " exists", false)));
        for (Node node : ports.kube().nodes()) {
            node.label(Node.CANARY_MARK)
                    .ifPresent(mark ->
                            found.add(new Difference("chosen", node.name() + " is chosen for a canary", false)));
            if (node.taints().contains(Taint.NOT_CANARY)) {
                found.add(new Difference("taint", node.name() + " is tainted", false));
            }
        }
        ports.kube().nodes().stream()
                .filter(node -> temporary.stream().noneMatch(node::isIn))
                .filter(node -> node.label(Node.CORDON_MARK)
                        .or(() -> node.label(Node.DRAIN_MARK))
                        .isPresent())
                .forEach(node -> found.add(new Difference("cordon", node.name() + " is cordoned or marked", false)));
        ports.ec2()
                .reservations()
                .forEach(held -> found.add(new Difference("reserv", held.id() + " is reserved", false)));
        ports.kube().workloads().stream()
                .filter(UserValues::isCanary)
                .forEach(canary -> found.add(new Difference(canary.ref().name(), canary.ref() + " remains", false)));
        return found;
    }

    /** The workloads that lack a Ready pod for one of their replicas. */
    public static List<ObjectRef> notServing(Sandbox sandbox) {
        Map<ObjectRef, Long> ready = sandbox.ports().kube().pods().stream()
                .filter(pod -> pod.isActive() && pod.ready())
                .collect(Collectors.groupingBy(Pod::controllerOrSelf, Collectors.counting()));
        return sandbox.ports().kube().workloads().stream()
                .filter(workload -> ready.getOrDefault(workload.ref(), 0L)
                        < workload.replicas().desired())
                .map(Workload::ref)
                .toList();
    }

    private static boolean isOutage(Setting setting, Object value) {
        return value instanceof Nodegroup.Scaling sizes
                ? sizes.desired() == 0
                : setting.name().equals("web") && value.equals(0);
    }

    /** EKS raises a group's desired and maximum size while it updates the group, and a volume may need a node more. */
    private boolean isAsWanted(Setting setting, Object value) {
        return wanted.get(setting).stream()
                .anyMatch(one -> one instanceof Nodegroup.Scaling sizes && value instanceof Nodegroup.Scaling now
                        ? now.min() == sizes.min() && now.max() >= sizes.max() && now.desired() >= sizes.desired()
                        : one.equals(value));
    }

    void adoptNewObjects(Sandbox sandbox) {
        valuesIn(sandbox).forEach((setting, value) -> wanted.putIfAbsent(setting, Set.of(value)));
    }

    private static boolean isCanary(Workload workload) {
        return workload.podLabels().containsKey(Canary.LABEL);
    }

    private static Map<Setting, Object> valuesIn(Sandbox sandbox) {
        Ports ports = sandbox.ports();
        Map<Setting, Object> values = new LinkedHashMap<>();
        for (Nodegroup group : new ActualCluster(ports).usersGroups()) {
            // EKS itself scales a group to zero as it deletes it.
            if (group.status() != Status.DELETING) {
                values.put(new Setting(Field.SIZES, group.name()), group.scaling());
            }
            values.put(new Setting(Field.UPDATE_CONFIG, group.name()), group.updateConfig());
            values.put(new Setting(Field.LAUNCH_TEMPLATE, group.name()), String.valueOf(group.launchTemplate()));
        }
        for (Workload workload : ports.kube().workloads()) {
            if (workload.ref().kind().equals("Deployment") && !isCanary(workload)) {
                values.put(
                        new Setting(Field.REPLICAS, workload.ref().name()),
                        workload.replicas().desired());
                values.put(new Setting(Field.PACE, workload.ref().name()), String.valueOf(workload.pace()));
            }
        }
        for (Inventory.Webhook webhook : sandbox.fleet().save().inventory().webhooks()) {
            values.put(
                    new Setting(Field.FAILS_CLOSED, webhook.name()),
                    ports.kube()
                            .failsClosed(webhook.configuration(), webhook.name())
                            .orElseThrow());
        }
        for (NodePool pool : ports.karpenter().nodePools()) {
            values.put(new Setting(Field.BUDGETS, pool.name()), pool.budgets());
            values.put(new Setting(Field.CPU_LIMIT, pool.name()), String.valueOf(pool.cpuLimit()));
        }
        return values;
    }
}
