package dev.upshift.run.step.migration;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Status;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.MigrationAction;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.Backup;
import dev.upshift.run.step.api.PodMessages;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import dev.upshift.store.Json;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Deletes a Fargate profile when nothing is left on it. EKS deletes only one at a time. */
public final class ProfileDeletionHandler extends ActionHandler<MigrationAction.DeleteFargateProfile> {
    private static final Duration LONGEST_DELETION = Duration.ofMinutes(45);

    private final String name = action.name();
    private final WaitTimer toEmpty = context.timer(Timeout.GATE);
    private final WaitTimer forOthers = context.timer(Timeout.BUSY);
    private final WaitTimer toGo = context.timer(LONGEST_DELETION);
    private boolean sent;

    public ProfileDeletionHandler(StepContext context, MigrationAction.DeleteFargateProfile action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        List<FargateProfile> profiles = context.eks().fargateProfiles();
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
                            "Run 'aws eks describe-fargate-profile' to find out why. Then apply the plan again.")
                    : new StepState.Running("EKS is deleting Fargate profile " + name + ".");
        }
        Optional<FargateProfile> other = profiles.stream()
                .filter(found -> found.status() == Status.DELETING)
                .findFirst();
        if (other.isPresent() && !forOthers.hasRunOut()) {
            return new StepState.Waiting(
                    "EKS is deleting Fargate profile " + other.get().name() + ", and deletes only one at a time.");
        }
        List<Pod> left = context.live().podsOnProfile(name);
        if (left.isEmpty()) {
            return new StepState.ToDo(() -> delete(profile));
        }
        boolean mayEnd = left.stream().allMatch(pod -> pod.terminating() || pod.isControlledBy(ObjectKind.JOB));
        return mayEnd && !toEmpty.hasRunOut()
                ? new StepState.Waiting("Waiting for pods to terminate: " + PodMessages.names(left) + ".")
                : new StepState.Failed(PodMessages.refusal(FargateProfile.refOf(name), left));
    }

    private void delete(FargateProfile profile) {
        if (!context.backUp(() -> Backup.ofCompute(context, null, Json.MAPPER.valueToTree(profile)))) {
            context.change(
                    "Asking EKS to delete Fargate profile " + name + ".",
                    writers -> writers.eks().deleteFargateProfile(name));
            sent = true;
        }
    }
}
