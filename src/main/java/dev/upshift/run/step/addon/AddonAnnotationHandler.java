package dev.upshift.run.step.addon;

import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.plan.MigrationAction;
import dev.upshift.policy.addon.AddonValues;
import dev.upshift.port.EksPort;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.UpdateFailures;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Updates an add-on at its present version, to change its pods' annotations in its configuration values. */
public final class AddonAnnotationHandler extends ActionHandler<MigrationAction.AnnotateAddon> {
    private final UpdateSubject subject = UpdateSubject.addon(action.name());
    private final AddonConfigGuard guard = new AddonConfigGuard(context, action.name(), List.of(action.path()));
    private @Nullable String sent;

    public AddonAnnotationHandler(StepContext context, MigrationAction.AnnotateAddon action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        List<Update> history = context.live().history().of(subject);
        Optional<Update> ours =
                Optional.ofNullable(sent).map(id -> context.live().history().describe(subject, id));
        if (ours.filter(Update::hasFailed).isPresent()) {
            return new StepState.Failed(UpdateFailures.of(ours.get()));
        }
        Optional<Update> running = Stream.concat(ours.stream(), history.stream())
                .filter(Update::isRunning)
                .findFirst();
        if (running.isPresent()) {
            return StepState.Running.following(running.get());
        }
        Addon addon = context.addon(action.name());
        boolean configured = AddonValues.avoidFargate(addon.configurationValues(), action.path())
                == (action.platform() == PlacementPatch.Platform.EC2);
        if (ours.isEmpty() && (!configured || addon.status() == Status.UPDATE_FAILED)) {
            return new StepState.ToDo(() -> send(addon, history.size()));
        }
        return guard.compare();
    }

    private void send(Addon addon, int attempt) {
        if (guard.backUp(addon)) {
            return;
        }
        // EKS does not promise to keep a manually edited Corefile, so it goes into the configuration values too.
        List<AddonSetting> corefile = guard.customSettings().stream()
                .filter(setting -> setting.path().equals("corefile"))
                .toList();
        String values = AddonValues.withPlatform(
                AddonValues.merge(addon.configurationValues(), corefile), action.path(), action.platform());
        EksPort.AddonRequest request = new EksPort.AddonRequest(
                addon.name(), addon.version(), EksPort.Conflicts.PRESERVE, values, addon.serviceAccountRoleArn());
        sent = context.changeAndGet(
                        "Asking EKS to change the configuration values of " + subject + ".",
                        writers -> writers.eks().updateAddon(request, context.token(Integer.toString(attempt))))
                .id();
    }
}
