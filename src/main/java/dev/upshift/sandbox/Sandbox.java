package dev.upshift.sandbox;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.Reason;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.port.Clock;
import dev.upshift.port.LeasePort;
import dev.upshift.port.Ports;
import dev.upshift.sandbox.eks.Copying;
import dev.upshift.sandbox.eks.EksModel;
import dev.upshift.sandbox.eks.EksState;
import dev.upshift.sandbox.fleet.NodeFleet;
import dev.upshift.sandbox.memory.BreakingApplication;
import dev.upshift.sandbox.memory.FleetState;
import dev.upshift.sandbox.memory.MemoryFleet;
import dev.upshift.sandbox.spec.Blueprint;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.SandboxBehaviour;
import dev.upshift.sandbox.spec.Timings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A simulated cluster in memory, behind the same ports as a real one. Its clock advances only when a caller sleeps. */
public final class Sandbox implements Clock {
    /** Long enough for every first pod to start, Fargate's too. */
    private static final Duration WARM_UP = Duration.ofMinutes(5);

    private final SandboxBehaviour conditions;
    private final MemoryFleet fleet;
    private final EksModel model;
    private final BreakingApplication breaking;
    private volatile Instant now;

    /** The saved state of a sandbox. */
    public record State(Instant now, Quirks quirks, Timings timings, EksState aws, FleetState kubernetes) {}

    private Sandbox(
            Instant now,
            Quirks quirks,
            Timings timings,
            FleetState kubernetes,
            Catalog catalog,
            BiFunction<NodeFleet, SandboxBehaviour, EksModel> aws) {
        this.now = now;
        conditions = SandboxBehaviour.of(quirks, timings);
        fleet = new MemoryFleet(kubernetes, conditions, now, catalog);
        model = aws.apply(fleet, conditions);
        breaking = new BreakingApplication(fleet);
    }

    public static Sandbox of(ClusterSpec spec) {
        Blueprint blueprint = spec.build();
        Sandbox sandbox = new Sandbox(
                blueprint.start(),
                blueprint.quirks(),
                blueprint.timings(),
                FleetState.empty(blueprint.version(), blueprint.start(), blueprint.controllers()),
                Catalog.bundled(),
                (fleet, conditions) -> EksModel.create(blueprint, fleet, conditions));
        sandbox.sleep(WARM_UP);
        return sandbox;
    }

    public static Sandbox of(State state) {
        return of(state, Catalog.bundled());
    }

    /** The catalog tells the sandbox's Helm and Karpenter what each release is like. */
    public static Sandbox of(State state, Catalog catalog) {
        return new Sandbox(
                state.now(),
                state.quirks(),
                state.timings(),
                state.kubernetes(),
                catalog,
                (fleet, conditions) -> new EksModel(state.aws(), fleet, conditions, state.now()));
    }

    public static Sandbox of(Snapshot snapshot) {
        return of(snapshot, Catalog.bundled());
    }

    /** A copy of the cluster that the snapshot shows, with the same identity. */
    public static Sandbox of(Snapshot snapshot, Catalog catalog) {
        requireCopyable(snapshot);
        EksState aws = Copying.stateOf(snapshot, catalog);
        FleetState kubernetes = FleetState.of(snapshot, Copying.addonWorkloadsOf(snapshot));
        Sandbox copy =
                of(new State(snapshot.takenAt(), Quirks.DOCUMENTED, Timings.REALISTIC, aws, kubernetes), catalog);
        // The Lease is copied so that a started plan continues where it stopped. Nobody holds the copy's lock.
        Optional.ofNullable(snapshot.detailsOrUnknown().note())
                .ifPresent(note -> copy.ports()
                        .lease()
                        .create(new LeasePort.Content(null, Duration.ofMinutes(1), copy.now(), note)));
        return copy;
    }

    public Ports ports() {
        return portsOn(this);
    }

    /** The ports, with a clock that does more than this one. */
    public Ports portsOn(Clock clock) {
        return new Ports(
                model.eks(),
                model.ec2(),
                model.autoScaling(),
                model.elb(),
                fleet.iam(),
                model.ssm(),
                model.quotas(),
                fleet.kube(),
                fleet.karpenter(),
                fleet.helmStorage(),
                fleet.lease(),
                fleet.backups(),
                fleet.helm(),
                clock,
                // The user's Terraform would change real resources, so Terraform steps are applied directly to the
                // model.
                null);
    }

    public State save() {
        return new State(now, conditions.quirks(), conditions.timings(), model.save(), fleet.save());
    }

    /** Returns the active faults. Adding a fault to the set switches it on. */
    public Set<Fault> faults() {
        return conditions.faults();
    }

    /** For choosing the application of {@link Fault#APP_BREAKS}, before that fault is switched on. */
    public BreakingApplication breakingApplication() {
        return breaking;
    }

    /** For changing the Kubernetes side as the cluster's other users would. */
    public MemoryFleet fleet() {
        return fleet;
    }

    public EksModel model() {
        return model;
    }

    @Override
    public boolean isVirtual() {
        return true;
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public void sleep(Duration duration) {
        breaking.follow(conditions.has(Fault.APP_BREAKS), this::amiReleases);
        Instant end = now.plus(duration);
        do {
            now = model.nextLook().filter(end::isAfter).orElse(end);
            model.advance(now);
        } while (now.isBefore(end));
    }

    /** No application has run on a node group that is still being created, so its release is not known to work. */
    private List<String> amiReleases() {
        return model.save().nodegroups().stream()
                .filter(group -> group.status() != Status.CREATING)
                .flatMap(group -> Stream.ofNullable(group.releaseVersion()))
                .toList();
    }

    private static void requireCopyable(Snapshot snapshot) {
        List<Source> missing = snapshot.unread().stream()
                .map(UnreadableSource::source)
                .filter(source -> source.type().isEssential() || source.type() == Source.Type.WORKLOADS)
                .toList();
        if (!missing.isEmpty()) {
            throw new UpshiftException(
                    Reason.BAD_FILE,
                    "The snapshot lacks " + missing.get(0) + ", so a sandbox would not match the cluster.",
                    "Take a new snapshot, with permission to read the missing data.");
        }
        snapshot.eks().updates().stream().filter(Update::isRunning).findFirst().ifPresent(update -> {
            throw new UpshiftException(
                    Reason.BAD_FILE,
                    "The snapshot was taken while EKS was updating " + update.subject()
                            + ", and does not show the progress of that update.",
                    "Take a new snapshot once the update has finished.");
        });
    }
}
