package dev.upshift.run.step.api;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.Digests;
import dev.upshift.model.Finding;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.Step;
import dev.upshift.port.EksPort;
import dev.upshift.port.KubePort;
import dev.upshift.port.Ports;
import dev.upshift.port.ReadPorts;
import dev.upshift.port.RequestToken;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.RecordedChange;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Everything that the handler of one step reads, and its only way to change anything. */
public record StepContext(RunContext run, Step step) {
    public SavedPlan saved() {
        return run.saved();
    }

    public Plan plan() {
        return saved().plan();
    }

    public Direction direction() {
        return plan().direction();
    }

    public ReadPorts ports() {
        return run.ports();
    }

    public EksPort eks() {
        return ports().eks();
    }

    public KubePort kube() {
        return ports().kube();
    }

    public LiveView live() {
        return run.live();
    }

    public Ledger ledger() {
        return run.ledger();
    }

    public LeaseNote note() {
        return ledger().note();
    }

    public Inspection inspection() {
        return run.inspection();
    }

    public Catalog catalog() {
        return inspection().catalog();
    }

    public Instant now() {
        return ports().clock().now();
    }

    /** @throws UpshiftException if the node group no longer exists */
    public Nodegroup nodegroup(String name) {
        return eks().nodegroup(name).orElseThrow(() -> StalePlan.missing("Node group " + name));
    }

    /** Empty if the node group is gone, or is being deleted. */
    public Optional<Nodegroup> remainingNodegroup(String name) {
        return eks().nodegroup(name).filter(group -> group.status() != Status.DELETING);
    }

    /** @throws UpshiftException if the add-on no longer exists */
    public Addon addon(String name) {
        return eks().addon(name).orElseThrow(() -> StalePlan.missing("Add-on " + name));
    }

    public boolean opensTemporaryChange() {
        return plan().openedBy(step).isPresent();
    }

    /** A request that waits for its turn and its gate. */
    public StepState toDo(String what, Consumer<Ports> request) {
        return new StepState.ToDo(() -> change(what, request));
    }

    /** A request that nothing should delay. */
    public StepState due(String what, Consumer<Ports> request) {
        return new StepState.Due(() -> change(what, request));
    }

    /** All that is left is to record that the step has passed. */
    public StepState passing() {
        return passing(List.of());
    }

    public StepState passing(List<Finding> warnings) {
        return new StepState.Due(() -> pass(warnings));
    }

    public void pass(List<Finding> warnings) {
        ledger().amend(note -> note.pass(step.id()));
        warn(warnings);
    }

    /** Makes the handler's changes without delay, and then removes the record of the change that they undo. */
    public StepState undoing(RecordedChange recorded, Handler undo) {
        return new StepState.Due(
                undo.observe() instanceof StepState.Changing next
                        ? next.change()
                        : () -> ledger().amend(note -> note.close(recorded)));
    }

    public void change(String what, Consumer<Ports> request) {
        changeAndGet(what, writers -> {
            request.accept(writers);
            return what;
        });
    }

    public <T> T changeAndGet(String what, Function<Ports, T> request) {
        return ledger().change(step, what, request);
    }

    public void warn(Finding finding) {
        warn(List.of(finding));
    }

    public void warn(List<Finding> findings) {
        ledger().warn(step, findings);
    }

    /** As {@link Backups#take}. */
    public boolean backUp(Supplier<Backup> backup) {
        return run.backups().take(step, backup);
    }

    public Optional<Backup> backup() {
        return run.backups().of(step);
    }

    public WaitTimer timer(Timeout timeout) {
        return timer(inspection().settings().timeout(timeout));
    }

    public WaitTimer timer(Duration limit) {
        return new WaitTimer(ports().clock(), limit);
    }

    public WaitTimer timerOfPolls(int polls) {
        return timer(run.poll().multipliedBy(polls));
    }

    /** Whether a step that leaves no trace on the cluster is recorded as passed. */
    public boolean hasPassed() {
        return note().progressOf(saved())
                .filter(progress -> progress.stagesDone().contains(step.stage())
                        || progress.passed().contains(step.id()))
                .isPresent();
    }

    /** The token is the same on any machine, so that AWS treats a repeated request as the same request. */
    public RequestToken token(String attempt) {
        return new RequestToken(Digests.sha256(saved().digest() + "\n" + step.id() + "\n" + attempt));
    }

    public Map<String, String> hookEnvironment() {
        return HookEnvironment.of(saved(), step.stage());
    }
}
