package dev.upshift.run.step;

import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Status;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Step;
import dev.upshift.store.Json;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Deletes a Fargate profile when nothing is left on it. EKS deletes only one at a time. */
final class ProfileDeletionHandler extends Decider {
    private static final Duration LONGEST_DELETION = Duration.ofMinutes(45);

    private final String name;
    private final Patience toEmpty;
    private final Patience forOthers;
    private final Patience toGo;
    private boolean sent;

    ProfileDeletionHandler(Workbench bench, Step step, String name) {
        super(bench, step);
        this.name = name;
        toEmpty = bench.patience(Timeout.GATE);
        forOthers = bench.patience(Timeout.BUSY);
        toGo = bench.patience(LONGEST_DELETION);
    }

    @Override
    public StepState observe() {
        List<FargateProfile> profiles = bench.eks().fargateProfiles();
        FargateProfile profile = profiles.stream()
                .filter(found -> found.name().equals(name))
                .findFirst()
                .orElse(null);
        if (profile == null) {
            return StepState.DONE;
        }
        if (sent || profile.status() == Status.DELETING) {
            return toGo.hasRunOut()
                    ? new StepState.Failed(
                            "After %s, Fargate profile %s is still %s.".formatted(toGo, name, profile.status()),
                            "See why with 'aws eks describe-fargate-profile'. Then apply the plan again.")
                    : new StepState.Running("EKS is deleting Fargate profile " + name + ".");
        }
        Optional<FargateProfile> other = profiles.stream()
                .filter(found -> found.status() == Status.DELETING)
                .findFirst();
        if (other.isPresent() && !forOthers.hasRunOut()) {
            return new StepState.Waiting(
                    "EKS is deleting Fargate profile " + other.get().name() + ", and deletes only one at a time.");
        }
        List<Pod> left = bench.world().podsOnProfile(name);
        if (left.isEmpty()) {
            return toDo(() -> delete(profile));
        }
        boolean mayEnd = left.stream().allMatch(pod -> pod.terminating() || pod.isControlledBy("Job"));
        return mayEnd && !toEmpty.hasRunOut()
                ? new StepState.Waiting("Waiting for pods to end: " + Occupants.names(left) + ".")
                : new StepState.Failed(Occupants.refusal(FargateProfile.refOf(name), left));
    }

    private void delete(FargateProfile profile) {
        if (!bench.backUp(step, null, () -> Json.MAPPER.valueToTree(profile))) {
            bench.change(
                    step,
                    "Asking EKS to delete Fargate profile " + name + ".",
                    () -> bench.compute().deleteFargateProfile(name));
            sent = true;
        }
    }
}
