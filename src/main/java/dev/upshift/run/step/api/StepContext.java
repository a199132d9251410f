package dev.upshift.run.step.api;

import dev.upshift.model.Digests;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Direction;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.Step;
import dev.upshift.port.ComputePort;
import dev.upshift.port.ControllerPort;
import dev.upshift.port.EksPort;
import dev.upshift.port.Ports;
import dev.upshift.port.RequestToken;
import dev.upshift.port.WorkloadPort;
import dev.upshift.store.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The dependencies that all handlers of a run share. */
public record StepContext(
        SavedPlan saved,
        Ports ports,
        LiveView live,
        Ledger ledger,
        Backups backups,
        Inspection inspection,
        Duration poll) {

    public EksPort eks() {
        return ports.eks();
    }

    public WorkloadPort workloads() {
        return ports.workloads();
    }

    public ComputePort compute() {
        return ports.compute();
    }

    /** As {@link Backups#take}, of a node group's description or of any other objects. */
    public boolean backUp(Step step, @Nullable Nodegroup group, Supplier<JsonNode> objects) {
        return backups.take(
                step,
                () -> new Backup(
                        saved.id(), step.id(), ports.clock().now(), null, group, List.of(), objects.get(), null));
    }

    public ControllerPort controllers() {
        return ports.controllers();
    }

    /** As {@link Backups#take}, of objects and the values of a Helm release. */
    public boolean backUp(Step step, Supplier<List<JsonNode>> objects, ObjectNode helmValues) {
        return backups.take(step, () -> {
            ObjectNode list =
                    Json.MAPPER.createObjectNode().put("apiVersion", "v1").put("kind", "List");
            list.putArray("items").addAll(objects.get());
            return new Backup(saved.id(), step.id(), ports.clock().now(), null, null, List.of(), list, helmValues);
        });
    }

    public Direction direction() {
        return saved.plan().direction();
    }

    /** For a change whose answer is of no interest. */
    public void change(Step step, String what, Runnable request) {
        ledger.change(step, what, () -> {
            request.run();
            return what;
        });
    }

    public WaitTimer timer(Timeout timeout) {
        return timer(inspection.settings().timeout(timeout));
    }

    public WaitTimer timer(Duration limit) {
        return new WaitTimer(ports.clock(), limit);
    }

    /** Whether a step that leaves no trace on the cluster is recorded as passed. */
    public boolean hasPassed(Step step) {
        return ledger.note()
                .progressOf(saved)
                .filter(progress -> progress.stagesDone().contains(step.stage())
                        || progress.passed().contains(step.id()))
                .isPresent();
    }

    public void pass(Step step) {
        ledger.amend(note -> note.pass(step.id()));
    }

    /** The token is the same on any machine, so that AWS treats a repeated request as the same request. */
    public RequestToken token(Step step, String attempt) {
        return new RequestToken(Digests.sha256(saved.digest() + "\n" + step.id() + "\n" + attempt));
    }

    public Map<String, String> hookEnvironment(Step step) {
        return HookEnvironment.of(saved, step.stage());
    }
}
