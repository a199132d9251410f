package dev.upshift.plan.planner.node;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.ManualStepInstructions;
import dev.upshift.plan.planner.draft.Restart;
import dev.upshift.plan.planner.draft.Task;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans the restarts of Fargate workloads, because only a new pod gets a new kubelet. */
final class FargateRestarts {
    private final Draft draft;
    /** How many Fargate workloads, of whatever kind, go by each {@code namespace/name}. */
    private final Map<String, Long> namesakes;

    FargateRestarts(Draft draft) {
        this.draft = draft;
        namesakes = draft.index().nodes().stream()
                .flatMap(nodes -> Stream.ofNullable(nodes.set().workload()))
                .collect(Collectors.groupingBy(ObjectRef::path, Collectors.counting()));
    }

    Task restart(ObjectRef ref, NodeVersionChange change) {
        return draft.index()
                .workload(ref)
                .map(workload -> rollOut(workload, change))
                .orElseGet(() -> withoutRollout(ref, change));
    }

    private Task rollOut(Workload workload, NodeVersionChange change) {
        Restart restart = Restart.of(workload, change.nodes().pods(), draft.index());
        Choice choice = choose(workload, restart, change);
        int pods = change.nodes().size();
        return task(workload.ref(), change, choice, Estimates.restart(pods, restart.atOnce()))
                .disrupting(restart.describe(pods));
    }

    /** An action, and why it is this one. */
    private record Choice(Action action, String remark) {}

    private Choice choose(Workload workload, Restart restart, NodeVersionChange change) {
        ObjectRef ref = workload.ref();
        Owner owner = draft.index().ownerOf(workload);
        if (workload.rollout().style() == Workload.Style.MANUAL) {
            return byHand(
                    change, "Because of its update strategy, you must replace its pods yourself.", deletePods(ref));
        }
        if (workload.rollout().paused()) {
            return byHand(
                    change,
                    "Its rollout is paused, so you must restart it yourself. Resuming also rolls out any"
                            + " pending change.",
                    List.of(kubectl("rollout resume", ref), kubectl("rollout restart", ref)));
        }
        // Argo CD and Flux undo only fields that are in git, and the restart annotation is not. The settings have the
        // last
        // word.
        boolean keepsRestarts =
                owner.isGitOps() && draft.settings().ownerOf(ref).isEmpty();
        if (owner != Owner.UPSHIFT && !keepsRestarts) {
            return new Choice(
                    change.manualStep(owner, ManualStepInstructions.restart(owner, workload, change.to())),
                    ManualStepInstructions.ownedBy(owner));
        }
        Consent consent = new Consent(Consent.Kind.ALLOW_RESTART, ref.path());
        if (draft.grants(consent) || restart.hazards().isEmpty()) {
            return new Choice(new Action.RestartWorkload(ref, change.to()), "Only a new pod gets a new kubelet.");
        }
        String harm =
                restart.emptyDirs().isEmpty() ? "would exceed a PodDisruptionBudget" : "would delete emptyDir data";
        return byHand(
                change,
                "A restart " + harm + ", so you must restart it yourself, unless you plan with " + consent + ".",
                List.of(kubectl("rollout restart", ref)));
    }

    private Task withoutRollout(ObjectRef ref, NodeVersionChange change) {
        Choice choice;
        if (ref.is(ObjectKind.JOB) || ref.is(ObjectKind.CRON_JOB)) {
            choice = byHand(
                    change,
                    "A Job cannot be restarted without losing its work.",
                    List.of("Let the running pods of " + ref + " finish, or delete them."));
        } else if (ref.is(ObjectKind.POD)) {
            choice = byHand(
                    change,
                    "The pod has no controller, so nothing would recreate it.",
                    List.of(kubectl("delete", ref), "Then create it again, if it is still needed."));
        } else {
            choice = byHand(change, "Upshift cannot restart this " + ref.kind() + ".", deletePods(ref));
        }
        int pods = change.nodes().size();
        return task(ref, change, choice, Estimates.restart(pods, 1))
                .disrupting("Terminates " + Words.count(pods, "pod") + "."
                        + change.nodes().losses());
    }

    private Task task(ObjectRef ref, NodeVersionChange change, Choice choice, Duration estimate) {
        String kind =
                namesakes.getOrDefault(ref.path(), 1L) > 1 ? "/" + ref.kind().toLowerCase(Locale.ROOT) : "";
        return Task.of("fargate/" + ref.path() + kind, choice.action(), estimate)
                .because(change.why() + " " + choice.remark());
    }

    private static Choice byHand(NodeVersionChange change, String remark, List<String> edit) {
        return new Choice(change.manualStep(Owner.OPERATOR, edit), remark);
    }

    private static List<String> deletePods(ObjectRef ref) {
        return List.of(
                "Delete each pod of " + ref + " in turn, and wait for its replacement:",
                "  kubectl -n " + ref.namespace() + " delete pod POD");
    }

    private static String kubectl(String verb, ObjectRef ref) {
        return "kubectl -n %s %s %s/%s"
                .formatted(ref.namespace(), verb, ref.kind().toLowerCase(Locale.ROOT), ref.name());
    }
}
