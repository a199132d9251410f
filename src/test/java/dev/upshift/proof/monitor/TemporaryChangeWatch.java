package dev.upshift.proof.monitor;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Judges temporary changes: none is made twice running, and none remains. */
final class TemporaryChangeWatch {
    private final ActualCluster world;
    private final Consumer<Breach> breaches;
    private final Map<String, List<Object>> valuesBySubject = new HashMap<>();
    private final Map<ObjectRef, Integer> originalReplicas = new HashMap<>();
    private final Map<String, Nodegroup.Scaling> originalSizes = new HashMap<>();

    private boolean byObject;

    TemporaryChangeWatch(ActualCluster world, Consumer<Breach> breaches) {
        this.world = world;
        this.breaches = breaches;
    }

    /** In an untidy cluster, nodes may join in the middle of a drain, and are then rightly drained too. */
    void tellObjectsApart() {
        byObject = true;
    }

    /** Gives a name that a repeat of the change shares. */
    String judge(Interceptor.Call call) {
        if (byObject && List.of("cordon", "uncordon", "deletePods").contains(call.name())) {
            return setting("drain", call.name() + " " + call.argument(0, List.class));
        }
        return switch (call.name()) {
            case "scaleNodegroup" -> {
                String group = call.argument(0, String.class);
                originalSizes.putIfAbsent(group, world.group(group).scaling());
                yield setting("size of " + group, call.argument(1, Nodegroup.Scaling.class));
            }
            case "scale" -> {
                ObjectRef workload = call.argument(0, ObjectRef.class);
                originalReplicas.putIfAbsent(workload, replicasOf(workload));
                yield setting("replicas of " + workload, call.argument(1, Integer.class));
            }
            case "cordon", "uncordon" ->
                setting(
                        isOfKarpenter(call.argument(0, List.class)) ? "Karpenter's nodes" : "nodes",
                        call.name() + " under " + world.controlPlane());
            case "deletePods" ->
                setting("pods", namespacesOf(call.argument(0, List.class)) + " under " + world.controlPlane());
            case "setFailsClosed" -> setting(call.argument(1, String.class), call.argument(2, Boolean.class));
            case "createLaunchTemplateVersionOfType" -> "copy for " + call.argument(1, String.class);
            case "reserve" ->
                "reserve in " + call.argument(0, Reservation.Request.class).zone() + " under " + world.controlPlane();
            case "cancelReservation" -> "cancel " + call.argument(0, String.class);
            default -> throw new AssertionError("The monitor has no rule for the change " + call.method());
        };
    }

    private boolean isOfKarpenter(List<?> names) {
        return world.ports().kube().nodes().stream()
                .anyMatch(node -> names.contains(node.name()) && node.compute() == Compute.KARPENTER);
    }

    void requireEmpty(String group, String during) {
        if (!world.ports()
                .autoScaling()
                .scalingGroup(group)
                .orElseThrow()
                .instances()
                .isEmpty()) {
            report(group + " has instances during " + during);
        }
    }

    /** A group may end larger than it was, for the sake of a volume's zone. */
    void checkAllUndone() {
        originalSizes.keySet().retainAll(world.ports().eks().nodegroupNames());
        originalSizes.forEach((group, original) -> {
            Nodegroup.Scaling now = world.group(group).scaling();
            if (now.min() != original.min() || now.desired() < original.desired()) {
                report(group + " has " + now + ", not " + original);
            }
        });
        originalReplicas.forEach((workload, original) -> {
            if (replicasOf(workload) != original) {
                report(workload + " never got its replicas back");
            }
        });
        valuesBySubject.forEach((subject, values) -> {
            if (values.get(values.size() - 1).equals(false)) {
                report("webhook " + subject + " still fails open");
            }
        });
        world.ports().ec2().reservations().forEach(held -> report(held.id() + " was never cancelled"));
        world.ports().kube().nodes().stream()
                .filter(node -> node.label(Node.CORDON_MARK).isPresent())
                .forEach(node -> report(node.name() + " is still cordoned"));
    }

    String setting(String subject, Object value) {
        List<Object> values = valuesBySubject.computeIfAbsent(subject, unused -> new ArrayList<>());
        if (values.isEmpty() || !values.get(values.size() - 1).equals(value)) {
            values.add(value);
        }
        return "set " + subject + " to " + value + " #" + values.size();
    }

    private int replicasOf(ObjectRef workload) {
        return world.ports().kube().workload(workload).orElseThrow().replicas().desired();
    }

    private static List<String> namespacesOf(List<?> pods) {
        return pods.stream()
                .map(pod -> String.valueOf(((ObjectRef) pod).namespace()))
                .distinct()
                .sorted()
                .toList();
    }

    private void report(String detail) {
        breaches.accept(new Breach(Breach.Kind.BRACKET, detail));
    }
}
