package dev.upshift.run.step;

import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.Siting;
import dev.upshift.plan.Move;
import dev.upshift.plan.Step;
import dev.upshift.policy.AddonValues;
import dev.upshift.port.EksPort;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Updates an add-on at its present version, to change its pods' annotations in its configuration values. */
final class AddonAnnotationHandler extends Decider {
    private final Move.AnnotateAddon action;
    private final UpdateSubject subject;
    private final AddonCare care;
    private @Nullable String sent;

    AddonAnnotationHandler(Workbench bench, Step step, Move.AnnotateAddon action) {
        super(bench, step);
        this.action = action;
        subject = UpdateSubject.addon(action.name());
        care = new AddonCare(bench, step, action.name(), List.of(action.path()));
    }

    @Override
    public StepState observe() {
        List<Update> history = bench.world().history().of(subject);
        Optional<Update> ours =
                Optional.ofNullable(sent).map(id -> bench.world().history().describe(subject, id));
        if (ours.filter(Update::hasFailed).isPresent()) {
            return new StepState.Failed(UpdateFailures.of(ours.get()));
        }
        Optional<Update> running = Stream.concat(ours.stream(), history.stream())
                .filter(Update::isRunning)
                .findFirst();
        if (running.isPresent()) {
            return new StepState.Running("EKS is updating " + subject + ".", running.get(), null);
        }
        Addon addon = bench.eks()
                .addon(action.name())
                .orElseThrow(() -> StalePlan.because(List.of("Add-on " + action.name() + " is gone.")));
        boolean configured = AddonValues.avoidFargate(addon.configurationValues(), action.path())
                == (action.platform() == Siting.Platform.EC2);
        if (ours.isEmpty() && (!configured || addon.status() == Status.UPDATE_FAILED)) {
            return toDo(() -> send(addon, history.size()));
        }
        StepState state = care.compare();
        return state instanceof StepState.Due ? due(() -> bench.pass(step)) : state;
    }

    private void send(Addon addon, int attempt) {
        if (care.backUp(addon)) {
            return;
        }
        // EKS does not promise to spare a hand-edited Corefile, so that goes into the values too.
        List<AddonSetting> corefile = care.customSettings().stream()
                .filter(setting -> setting.path().equals("corefile"))
                .toList();
        String values = AddonValues.withPlatform(
                AddonValues.merge(addon.configurationValues(), corefile), action.path(), action.platform());
        EksPort.AddonRequest request = new EksPort.AddonRequest(
                addon.name(), addon.version(), EksPort.Conflicts.PRESERVE, values, addon.serviceAccountRoleArn());
        sent = bench.ledger()
                .change(
                        step,
                        "Asking EKS to change the configuration values of " + subject + ".",
                        () -> bench.eks().updateAddon(request, bench.token(step, Integer.toString(attempt))))
                .id();
    }
}
