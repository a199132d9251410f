package dev.upshift.sandbox.memory;

import static java.util.Objects.requireNonNull;

import dev.upshift.catalog.Operators;
import dev.upshift.catalog.Operators.Drain;
import dev.upshift.catalog.Operators.Operator;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.sandbox.spec.Timing;
import java.util.List;
import java.util.Optional;

/**
 * Simulates how the catalog's operators react to a cordon or an eviction, and how Jobs and CI runners finish. For a
 * running pod, {@link StoredPod#due()} is the time at which that happens.
 */
record OperatorModel(Store store) {

    /** Sets the due time of each pod that a cordon affects. */
    void noticeCordons() {
        for (StoredPod stored : store.pods.operated()) {
            Pod pod = stored.pod();
            if (isRunning(pod) && stored.due() == null && isCordoned(pod)) {
                if (finishes(pod)) {
                    store.pods.put(stored.dueAt(store.after(Timing.JOB_REMAINDER)));
                } else if (reactionTo(stored).isPresent()) {
                    store.pods.put(stored.dueAt(store.after(Timing.OPERATOR_MOVE)));
                }
            }
        }
    }

    /** The answer of an operator's webhook, which refuses the eviction and has the operator move the pod. */
    Optional<String> interceptEviction(StoredPod stored) {
        Optional<Operator> operator = operatorOf(stored.pod())
                .filter(found -> found.drain() == Drain.ON_EVICTION && isRunning(stored.pod()) && hasWebhook(found));
        if (operator.isPresent() && stored.due() == null) {
            store.pods.put(stored.dueAt(store.after(Timing.OPERATOR_MOVE)));
        }
        return operator.map(
                found -> "an admission webhook denied the request: " + found.title() + " will move the pod");
    }

    /** Carries out the action that is due for the pod. */
    void act(StoredPod due) {
        StoredPod stored = due.dueAt(null);
        store.pods.put(stored);
        Pod pod = stored.pod();
        if (finishes(pod)) {
            store.delete(stored);
        } else if (operatorOf(pod)
                .filter(operator -> operator.drain() == Drain.ON_EVICTION)
                .isPresent()) {
            // It moves one pod of a cluster at a time.
            if (peersOf(stored).stream().allMatch(peer -> peer.pod().isServing())) {
                store.terminate(stored);
            } else {
                store.pods.put(stored.dueAt(store.after(Timing.OPERATOR_MOVE)));
            }
        } else if (isCordoned(pod)) {
            reactionTo(stored).ifPresent(Runnable::run);
        }
    }

    /** What the operator can do now for a pod on a cordoned node. */
    private Optional<Runnable> reactionTo(StoredPod stored) {
        Operator operator = operatorOf(stored.pod()).orElse(null);
        if (operator != null && operator.drain() == Drain.ON_CORDON) {
            return Optional.of(() -> store.terminate(stored));
        }
        return operator != null && operator.isPrimary(stored.pod()) ? switchover(stored, operator) : Optional.empty();
    }

    private Optional<Runnable> switchover(StoredPod primary, Operator operator) {
        List<StoredPod> replicas = peersOf(primary);
        for (StoredPod replica : replicas) {
            if (replica.pod().isServing() && !isCordoned(replica.pod())) {
                Operators.Roles roles = requireNonNull(operator.roles());
                return Optional.of(() -> {
                    store.pods.put(primary.labelled(roles.label(), roles.replica()));
                    store.pods.put(replica.labelled(roles.label(), roles.primary()));
                });
            }
        }
        boolean noneIsMoving =
                replicas.stream().allMatch(replica -> replica.pod().isServing());
        return operator.restartsOnCordon() && noneIsMoving
                ? Optional.of(() -> store.terminate(replicas.isEmpty() ? primary : replicas.get(0)))
                : Optional.empty();
    }

    /** The other pods of its database or cluster. */
    private List<StoredPod> peersOf(StoredPod stored) {
        Optional<String> group = groupOf(stored.pod());
        return store.pods.in(stored.pod().namespace()).stream()
                .filter(other -> other.pod().isPresent()
                        && !other.key().equals(stored.key())
                        && groupOf(other.pod()).equals(group))
                .toList();
    }

    private Optional<String> groupOf(Pod pod) {
        return operatorOf(pod).map(operator -> operator.groupOf(pod));
    }

    private boolean hasWebhook(Operator operator) {
        String needed = operator.needsImage();
        return needed == null
                || store.pods.all().stream()
                        .anyMatch(stored -> stored.pod().isServing()
                                && stored.pod().spec().images().stream().anyMatch(image -> image.isNamed(needed)));
    }

    /** A Deployment's or a StatefulSet's pod would only be made again. */
    private boolean finishes(Pod pod) {
        return pod.isControlledBy(ObjectKind.JOB)
                || (store.workloadOf(pod).isEmpty()
                        && operatorOf(pod)
                                .filter(operator -> operator.drain() == Drain.FINISHES)
                                .isPresent());
    }

    private boolean isCordoned(Pod pod) {
        return Optional.ofNullable(pod.node())
                .map(store.nodes::get)
                .filter(Node::cordoned)
                .isPresent();
    }

    private Optional<Operator> operatorOf(Pod pod) {
        return store.catalog.operators().of(pod);
    }

    static boolean isRunning(Pod pod) {
        return pod.phase() == Pod.Phase.RUNNING && !pod.terminating() && pod.waitingReason() == null;
    }
}
