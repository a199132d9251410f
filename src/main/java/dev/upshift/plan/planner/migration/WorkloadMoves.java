package dev.upshift.plan.planner.migration;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Origin;
import dev.upshift.plan.planner.addon.ConfigurationSchema;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.ManualStepInstructions;
import dev.upshift.plan.planner.draft.Restart;
import dev.upshift.plan.planner.draft.RolloutPace;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.policy.scheduling.Drains;
import dev.upshift.policy.scheduling.PdbMath;
import dev.upshift.policy.scheduling.Restarts;
import dev.upshift.store.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Plans the steps that move one workload by editing its pod template, and that make the edit permanent. */
public final class WorkloadMoves {
    private static final List<String> ANNOTATION_PATHS = List.of("podAnnotations", "controller.podAnnotations");

    private final Draft draft;

    private final ClusterIndex index;
    private final Set<String> names = new HashSet<>();

    public WorkloadMoves(Draft draft) {
        this.draft = draft;
        index = draft.index();
    }

    /** Returns chains that must run in order. {@code nodegroup} must have room for the pods. */
    public List<TaskChain> move(
            PodTemplateOwner subject, PlacementPatch placement, @Nullable String nodegroup, String why) {
        ObjectRef ref = subject.ref();
        String name = "move/" + ref.path()
                + (names.add(ref.path()) ? "" : "/" + ref.kind().toLowerCase(Locale.ROOT));
        Workload running =
                subject instanceof Workload workload && workload.replicas().desired() > 0 ? workload : null;
        Duration estimate =
                Estimates.move(running == null ? 0 : running.replicas().desired());
        Owner owner = index.ownerOf(subject);
        boolean byHand = running != null && !Restarts.replacesPods(running);
        if (owner != Owner.UPSHIFT || byHand) {
            String remark = byHand
                    ? "Its rollout is paused or its update strategy is manual, so you must replace its pods yourself."
                    : ManualStepInstructions.ownedBy(owner);
            Action follow = new MigrationAction.MoveWorkload(ref, placement, nodegroup, List.of(), true);
            return List.of(TaskChain.of(List.of(
                    Task.of(name + "/edit", manualStep(owner, subject, placement, byHand), estimate)
                            .because(why + " " + remark),
                    Task.of(name, follow, Estimates.VERIFY).because("Follows the rollout, and checks the traffic."))));
        }
        List<Origin.Hazard> hazards = running == null ? List.of() : hazardsOf(running);
        Task edit = Task.of(name, new MigrationAction.MoveWorkload(ref, placement, nodegroup, hazards, false), estimate)
                .because(why);
        return List.of(
                running == null ? TaskChain.of(edit) : rollingOut(edit, running),
                TaskChain.of(lasting(name, subject, placement).stream().toList()));
    }

    private TaskChain rollingOut(Task edit, Workload workload) {
        TaskChain chain = TaskChain.of(edit.disrupting(disruption(workload)));
        Workload.Pace pace = canSurge(workload) ? Workload.Pace.SURGE_FIRST : RolloutPace.DOWN_FIRST;
        return hasPace(workload) && !pace.equals(workload.pace())
                ? chain.within(RolloutPace.temporarily(edit.name(), workload, pace))
                : chain;
    }

    private static boolean hasPace(Workload workload) {
        return workload.kind() == Workload.Kind.DEPLOYMENT && workload.rollout().style() == Workload.Style.ROLLING;
    }

    private Action manualStep(Owner owner, PodTemplateOwner subject, PlacementPatch placement, boolean byHand) {
        Owner editor = owner == Owner.UPSHIFT ? Owner.OPERATOR : owner;
        List<String> edit = new ArrayList<>(ManualStepInstructions.placement(editor, subject, placement));
        index.controllers()
                .installationOf(subject.ref())
                .ifPresent(found -> edit.addAll(edit.size() - 1, found.whereabouts(owner)));
        if (byHand) {
            edit.add("Then resume its rollout, or delete each of its pods in turn.");
        }
        return new Action.Handoff(editor, new Goal.Sited(subject.ref(), placement), List.copyOf(edit));
    }

    private boolean canSurge(Workload workload) {
        return Drains.canSurge(workload, index.placement());
    }

    private int podsDown(Workload workload) {
        if (hasPace(workload)) {
            return canSurge(workload) ? 0 : 1;
        }
        return Restarts.podsDownAtOnce(workload);
    }

    private String disruption(Workload workload) {
        int pods = workload.replicas().desired();
        int down = podsDown(workload);
        if (down > 0) {
            draft.note(Finding.warning(RuleId.MOVE_TAKES_PODS_DOWN)
                    .about(workload.ref())
                    .saying(
                            workload.ref() + " cannot run a new pod beside an old one, so "
                                    + (down < pods
                                            ? down + " of its " + pods + " pods may be down at a time."
                                            : "it is down while it moves."),
                            "Apply the plan at a time when that downtime is acceptable."));
        }
        List<String> data = Drains.dataVolumesOf(workload.nextPod(), draft.catalog());
        return new Restart(down, Math.max(1, down), data, List.of()).describe(pods);
    }

    private List<Origin.Hazard> hazardsOf(Workload workload) {
        int replicas = workload.replicas().desired();
        List<ObjectRef> overrun = index.budgetsOf(workload).stream()
                .filter(budget ->
                        podsDown(workload) > PdbMath.structuralRoom(budget, Math.max(budget.expectedPods(), replicas)))
                .map(DisruptionBudget::ref)
                .toList();
        List<String> data = Drains.dataVolumesOf(workload.nextPod(), draft.catalog());
        List<Origin.Hazard> hazards = new Restart(0, 0, data, overrun).hazards();
        Consent consent = new Consent(Consent.Kind.ALLOW_RESTART, workload.ref().path());
        if (!draft.grants(consent) && !hazards.isEmpty()) {
            String harm = data.isEmpty()
                    ? "take more pods down than " + Words.list(overrun) + " allows"
                    : "delete the data in emptyDir " + Words.list(data);
            draft.note(Finding.blocker(RuleId.RESTART_HAZARD)
                    .about(workload.ref())
                    .saying("Moving " + workload.ref() + " would " + harm + ".", "Accept that with " + consent + "."));
        }
        return hazards;
    }

    /** If no step can make the edit permanent, a finding tells the user how to do it. */
    private Optional<Task> lasting(String name, PodTemplateOwner subject, PlacementPatch placement) {
        Addon addon = addonBehind(subject).orElse(null);
        PlacementPatch.Platform platform = placement.platform();
        Optional<String> path = addon == null || platform == null ? Optional.empty() : annotationsPathOf(addon);
        if (path.isEmpty() || placement.pin() != null) {
            draft.note(livePatch(subject, placement, addon));
        }
        if (addon == null || platform == null || path.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(Task.of(
                        name + "/configure",
                        new MigrationAction.AnnotateAddon(addon.name(), path.get(), platform),
                        Estimates.ADDON)
                .because("Makes the same change in the add-on's configuration values, so that the next add-on"
                        + " update keeps it."));
    }

    private static Finding livePatch(PodTemplateOwner subject, PlacementPatch placement, @Nullable Addon addon) {
        String summary = "The edit of " + subject.ref() + " lasts only until it is deployed again.";
        String values = ManualStepInstructions.helmValues(placement);
        Finding.Builder warning = Finding.warning(RuleId.LIVE_PATCH).about(subject.ref());
        if (addon != null) {
            return warning.saying(
                    summary,
                    "Where the schema of add-on %s allows, put in its configuration values %s. Otherwise update it only with PRESERVE, as Upshift does."
                            .formatted(addon.name(), values));
        }
        List<String> edit = ManualStepInstructions.placement(Owner.OPERATOR, subject, placement);
        String template = edit.get(0) + " "
                + edit.subList(1, edit.size() - 1).stream()
                        .map(line -> line.strip().replace("  ", " "))
                        .collect(Collectors.joining("; "))
                + ".";
        return subject.owner().installsWithHelm()
                ? warning.saying(
                        summary,
                        "Set in its Helm values " + values + ". If the chart has no such value, edit its template. "
                                + template)
                : Finding.info(RuleId.LIVE_PATCH).about(subject.ref()).saying(summary, template);
    }

    private Optional<Addon> addonBehind(PodTemplateOwner subject) {
        return index.snapshot().eks().addons().stream()
                .filter(addon -> subject.namespace().equals("kube-system")
                        && !subject.owner().installsWithHelm())
                .filter(addon -> draft.catalog().runsAddon(addon.name(), subject.template()))
                .findFirst();
    }

    private Optional<String> annotationsPathOf(Addon addon) {
        JsonNode annotations = Json.MAPPER.createObjectNode().put(PlacementPatch.ANNOTATION, PlacementPatch.EC2_VALUE);
        return index.details().addonSchemas().stream()
                .filter(schema -> schema.addon().equals(addon.name()) && index.ownerOf(addon.ref()) == Owner.UPSHIFT)
                .map(ConfigurationSchema::new)
                .flatMap(schema -> ANNOTATION_PATHS.stream()
                        .filter(path -> schema.objectionTo(new AddonSetting(path, annotations))
                                .isEmpty()))
                .findFirst();
    }
}
