package dev.upshift.plan.planner.draft;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Words;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Origin;
import dev.upshift.policy.scheduling.Restarts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The effect of a rollout on a workload. A rollout deletes pods instead of evicting them, so PDBs do not limit it.
 *
 * @param down how many pods may be missing at once
 * @param atOnce how many are being replaced at once, surge included
 * @param emptyDirs the volumes whose data is lost
 * @param overrun the PDBs that allow fewer than {@code down} pods to be missing
 */
public record Restart(int down, int atOnce, List<String> emptyDirs, List<ObjectRef> overrun) {
    public static Restart of(Workload workload, List<Pod> pods, ClusterIndex index) {
        int replicas = workload.replicas().desired();
        Workload.Rollout rollout = workload.rollout();
        boolean recreate = rollout.style() == Workload.Style.RECREATE;
        int surge = recreate ? 0 : rollout.maxSurge().roundedUp(replicas);
        int down = Restarts.podsDownAtOnce(workload);
        List<String> emptyDirs = Stream.concat(
                        Stream.of(workload.template()), pods.stream().map(Pod::spec))
                .flatMap(spec -> spec.emptyDirs().stream())
                .distinct()
                .sorted()
                .toList();
        List<ObjectRef> overrun = Restarts.exceededBudgets(workload, index.budgetsOf(workload)).stream()
                .map(DisruptionBudget::ref)
                .toList();
        return new Restart(down, down + surge, emptyDirs, overrun);
    }

    public List<Origin.Hazard> hazards() {
        List<Origin.Hazard> hazards = new ArrayList<>();
        if (!emptyDirs.isEmpty()) {
            hazards.add(Origin.Hazard.DELETES_EMPTY_DIR);
        }
        if (!overrun.isEmpty()) {
            hazards.add(Origin.Hazard.EXCEEDS_BUDGET);
        }
        return List.copyOf(hazards);
    }

    public String describe(int pods) {
        String availability = down == 0
                ? "; each new pod is Ready before an old one is terminated."
                : down < pods
                        ? ", with up to " + down + " down at a time."
                        : "; the workload is unavailable meanwhile.";
        return "Replaces " + Words.count(pods, "pod") + availability
                + (overrun.isEmpty() ? "" : " That is more than " + Words.list(overrun) + " would allow.")
                + (emptyDirs.isEmpty() ? "" : " Deletes the emptyDir data in " + Words.list(emptyDirs) + ".");
    }
}
