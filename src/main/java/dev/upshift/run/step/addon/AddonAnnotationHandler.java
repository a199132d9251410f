package dev.upshift.run.step.addon;

import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Step;
import dev.upshift.policy.addon.AddonValues;
import dev.upshift.port.EksPort;
import dev.upshift.run.step.api.AbstractHandler;
import dev.upshift.run.step.api.StalePlan;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.UpdateFailures;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Updates an add-on at its present version, to change its pods' annotations in its configuration values. */
public final class AddonAnnotationHandler extends AbstractHandler {
    private final MigrationAction.AnnotateAddon action;
    private final UpdateSubject subject;
    private final AddonConfigGuard care;
    private @Nullable String sent;

    public AddonAnnotationHandler(StepContext context, Step step, MigrationAction.AnnotateAddon action) {
        super(context, step);
        this.action = action;
        subject = UpdateSubject.addon(action.name());
        care = new AddonConfigGuard(context, step, action.name(), List.of(action.path()));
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
            return new StepState.Running("EKS is updating " + subject + ".", running.get(), null);
        }
        Addon addon = context.eks()
                .addon(action.name())
                .orElseThrow(() -> StalePlan.because(List.of("Add-on " + action.name() + " no longer exists.")));
        boolean configured = AddonValues.avoidFargate(addon.configurationValues(), action.path())
                == (action.platform() == PlacementPatch.Platform.EC2);
        if (ours.isEmpty() && (!configured || addon.status() == Status.UPDATE_FAILED)) {
            return toDo(() -> send(addon, history.size()));
        }
        StepState state = care.compare();
        return state instanceof StepState.Due ? due(() -> context.pass(step)) : state;
    }

    private void send(Addon addon, int attempt) {
        if (care.backUp(addon)) {
            return;
        }
        // EKS does not promise to keep a manually edited Corefile, so it goes into the configuration values too.
        List<AddonSetting> corefile = care.customSettings().stream()
                .filter(setting -> setting.path().equals("corefile"))
                .toList();
        String values = AddonValues.withPlatform(
                AddonValues.merge(addon.configurationValues(), corefile), action.path(), action.platform());
        EksPort.AddonRequest request = new EksPort.AddonRequest(
                addon.name(), addon.version(), EksPort.Conflicts.PRESERVE, values, addon.serviceAccountRoleArn());
        sent = context.ledger()
                .change(
                        step,
                        "Asking EKS to change the configuration values of " + subject + ".",
                        () -> context.eks().updateAddon(request, context.token(step, Integer.toString(attempt))))
                .id();
    }
}
