package dev.upshift.proof.monitor;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Taint;
import dev.upshift.port.RequestToken;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges the canary of a managed node group. It knows a temporary node group only by its tag. */
final class TemporaryGroupWatch {
    private final ActualCluster world;
    private final Consumer<Breach> breaches;
    private final MoveWatch moves;
    private final Map<String, List<Object>> valuesByThing = new HashMap<>();
    private final Set<String> replacements = new HashSet<>();
    private final Set<String> retiring = new HashSet<>();
    private final Set<Label> waysBack = new HashSet<>();
    private int groupsCreated;

    TemporaryGroupWatch(ActualCluster world, Consumer<Breach> breaches, MoveWatch moves) {
        this.world = world;
        this.breaches = breaches;
        this.moves = moves;
    }

    /** The user asked for a soak, so the pods may be brought back to this node group, and its replacement deleted. */
    void allowUndo(String nodegroup, @Nullable String replacement) {
        waysBack.add(Label.ofNodegroup(nodegroup));
        if (replacement == null) {
            retiring.add(nodegroup);
        } else {
            replacements.add(replacement);
        }
    }

    /** Whether the change belongs to a canary. The same calls are judged more strictly elsewhere, where they cannot be repeated. */
    boolean judges(Interceptor.Call call) {
        return switch (call.name()) {
            case "setCanaryMark", "setTaint" -> true;
            case "createNodegroup" -> call.argument(1, GroupDetail.class).hasTemporaryTag();
            case "deleteNodegroup" ->
                world.temporaryGroups().contains(call.argument(0, String.class))
                        || replacements.contains(call.argument(0, String.class));
            // There is no node to drain when pods return to a node group that was not replaced.
            case "evict" -> !retiring.isEmpty() && rescues(call);
            case "deletePods" -> rescues(call);
            case "cordon", "uncordon", "attach" -> !world.temporaryGroups().isEmpty();
            case "restart" ->
                hasPodOn(
                        temporaryNodes().or(node -> node.label(Node.CANARY_MARK).isPresent()), call);
            default -> false;
        };
    }

    /** Whether the change takes pods off a temporary node group, or deletes one. Damage never holds that back. */
    boolean rescues(Interceptor.Call call) {
        return switch (call.name()) {
            case "deleteNodegroup" -> judges(call);
            case "setPlacement" ->
                waysBack.contains(call.argument(1, PlacementPatch.class).pin());
            case "evict", "deletePods" ->
                podsOn(temporaryNodes())
                        .map(Pod::ref)
                        .collect(Collectors.toSet())
                        .containsAll(call.argument(0, List.class));
            case "restart" -> hasPodOn(temporaryNodes(), call);
            default -> false;
        };
    }

    /** Gives a name that a repeat of the change shares. Nodes and pods have other names in every run, so it names none. */
    String judge(Interceptor.Call call) {
        switch (call.name()) {
            case "createNodegroup" -> checkCreation(call.argument(0, Nodegroup.class));
            case "deleteNodegroup" -> moves.judge(call);
            case "deletePods" -> checkDeletion(call.argument(0, List.class));
            case "setTaint" -> checkTaint(call.argument(1, Taint.class));
            default -> {}
        }
        String thing = (call.name().equals("uncordon") ? "cordon" : call.name()) + " for canary " + groupsCreated;
        Object value = List.of(
                call.name(),
                call.arguments().stream()
                        .filter(argument -> !(argument instanceof RequestToken || argument instanceof Instant))
                        .toList());
        List<Object> values = valuesByThing.computeIfAbsent(thing, unused -> new ArrayList<>());
        if (values.isEmpty() || !values.get(values.size() - 1).equals(value)) {
            values.add(value);
        }
        return thing + " #" + values.size();
    }

    void checkAllUndone() {
        world.temporaryGroups()
                .forEach(group -> report(Breach.Kind.BRACKET, "the temporary node group " + group + " remains"));
        for (Node node : world.ports().kube().nodes()) {
            if (node.label(Node.CANARY_MARK).isPresent()) {
                report(Breach.Kind.BRACKET, node.name() + " is still chosen for a canary");
            }
            if (node.taints().contains(Taint.NOT_CANARY)) {
                report(Breach.Kind.BRACKET, node.name() + " is still tainted");
            }
        }
    }

    private void checkCreation(Nodegroup group) {
        if (!world.temporaryGroups().contains(group.name())) {
            groupsCreated++;
        }
        if (group.scaling().min() != group.scaling().max()) {
            report(Breach.Kind.BRACKET, "an autoscaler may resize " + group.name());
        }
    }

    private void checkDeletion(List<?> pods) {
        podsOn(temporaryNodes())
                .filter(pod -> pods.contains(pod.ref()))
                .filter(pod -> pod.ready() || pod.controller() == null)
                .forEach(pod -> report(
                        Breach.Kind.NO_CONSENT, pod.ref() + " was deleted, although it serves or has no controller"));
    }

    private void checkTaint(Taint taint) {
        if (taint.effect() != Taint.Effect.PREFER_NO_SCHEDULE) {
            report(Breach.Kind.NO_CONSENT, "the taint " + taint.key() + " keeps pods off nodes");
        }
    }

    private boolean hasPodOn(Predicate<Node> which, Interceptor.Call restart) {
        return podsOn(which)
                .anyMatch(pod -> restart.argument(0, ObjectRef.class).equals(pod.controller()));
    }

    private Stream<Pod> podsOn(Predicate<Node> which) {
        List<String> names = world.ports().kube().nodes().stream()
                .filter(which)
                .map(Node::name)
                .collect(Collectors.toList());
        return world.ports().kube().pods().stream().filter(pod -> names.contains(pod.node()));
    }

    private Predicate<Node> temporaryNodes() {
        List<String> groups = world.temporaryGroups();
        boolean isReturning = world.ports().kube().nodes().stream()
                .anyMatch(node -> retiring.stream().anyMatch(node::isIn) && !node.cordoned());
        return node -> groups.stream().anyMatch(node::isIn)
                || (node.cordoned() && replacements.stream().anyMatch(node::isIn))
                || (isReturning && node.taints().contains(Taint.NOT_CANARY));
    }

    private void report(Breach.Kind kind, String detail) {
        breaches.accept(new Breach(kind, detail));
    }
}
