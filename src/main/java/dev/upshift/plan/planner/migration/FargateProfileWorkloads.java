package dev.upshift.plan.planner.migration;

import static dev.upshift.model.UpshiftException.usage;

import dev.upshift.catalog.Components;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Words;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.PlanRefusals;
import dev.upshift.policy.scheduling.FargateProfiles;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Finds the workloads that run on a Fargate profile, and those whose next pods it would select. */
public final class FargateProfileWorkloads {
    private final Draft draft;
    private final FargateProfile profile;
    private final FargateProfiles profiles;
    private final Set<ObjectRef> onProfile = new TreeSet<>();
    private final Set<ObjectRef> onFargate = new HashSet<>();

    public FargateProfileWorkloads(Draft draft, String name) {
        this.draft = draft;
        Snapshot snapshot = draft.snapshot();
        List<FargateProfile> all = snapshot.eks().fargateProfiles();
        List<String> names = all.stream().map(FargateProfile::name).toList();
        if (!names.contains(name)) {
            throw PlanRefusals.noSuch("Fargate profile", name, names);
        }
        profile = all.get(names.indexOf(name));
        profiles = new FargateProfiles(all, snapshot.kubernetes().nodes());
        for (Pod pod : snapshot.kubernetes().pods()) {
            if (pod.isActive() && !pod.staysWithNode() && profiles.has(name, pod)) {
                onProfile.add(pod.controllerOrSelf());
            } else if (pod.isActive() && profiles.isOnFargate(pod)) {
                onFargate.add(pod.controllerOrSelf());
            }
        }
    }

    public FargateProfile profile() {
        return profile;
    }

    /** Returns the workloads with pods on the profile, and those that it would select unless they run on another. */
    public List<PodTemplateOwner> workloads(List<String> only) {
        return narrowed(
                only,
                "on",
                one -> onProfile.contains(one.ref())
                        || (!onFargate.contains(one.ref()) && profiles.wouldTake(profile.name(), one.nextPod())));
    }

    /** Returns the workloads that Upshift moved off the profile. One that was moved manually must be named. */
    public List<PodTemplateOwner> departed(List<String> only) {
        return narrowed(
                only,
                "that has left",
                one -> profiles.isChosen(profile.name(), one.nextPod())
                        && one.template().has(PodSpec.Mark.AVOIDS_FARGATE)
                        && (one.leftFargate() != null || !only.isEmpty()));
    }

    /** Returns Jobs, bare pods and the pods of operators, which Upshift cannot move by editing a pod template. */
    public List<ObjectRef> others() {
        return onProfile.stream()
                .filter(ref -> draft.index().workload(ref).isEmpty())
                .toList();
    }

    private List<PodTemplateOwner> narrowed(List<String> only, String relation, Predicate<PodTemplateOwner> belongs) {
        List<PodTemplateOwner> all = draft.index().movable().stream()
                .filter(belongs)
                .sorted(Comparator.comparingInt(this::turnOf))
                .toList();
        List<String> paths = all.stream().map(one -> one.ref().path()).toList();
        only.stream().filter(path -> !paths.contains(path)).findFirst().ifPresent(path -> {
            throw usage(
                    "'%s' is not a Deployment, StatefulSet or CronJob %s Fargate profile %s."
                            .formatted(path, relation, profile.name()),
                    paths.isEmpty() ? "There is none." : "Name one as NAMESPACE/NAME: " + Words.some(paths) + ".");
        });
        return all.stream()
                .filter(one -> only.isEmpty() || only.contains(one.ref().path()))
                .toList();
    }

    /** Applications move first. The components that they depend on move only after that has been shown to work. */
    private int turnOf(PodTemplateOwner workload) {
        if (isCoreDns(workload)) {
            return 1;
        }
        if (draft.catalog().runs(Components.LOAD_BALANCER_CONTROLLER, workload.template())) {
            return 2;
        }
        return draft.catalog().runsAddon("aws-ebs-csi-driver", workload.template()) ? 3 : 0;
    }

    public boolean isCoreDns(PodTemplateOwner workload) {
        return draft.catalog().runsAddon(DefaultAddon.COREDNS.addonName(), workload.template());
    }
}
