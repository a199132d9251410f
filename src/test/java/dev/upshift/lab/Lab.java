package dev.upshift.lab;

import dev.upshift.app.Permissions;
import dev.upshift.lab.aws.AwsFront;
import dev.upshift.lab.aws.Backend;
import dev.upshift.lab.aws.ShopPermissions;
import dev.upshift.lab.cluster.Await;
import dev.upshift.lab.cluster.ControlPlane;
import dev.upshift.lab.cluster.LabFleet;
import dev.upshift.lab.cluster.Loop;
import dev.upshift.lab.tool.Tool;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.observe.UpdateHistory;
import dev.upshift.port.AutoScalingPort;
import dev.upshift.port.ClusterAccess;
import dev.upshift.port.EksPort;
import dev.upshift.sandbox.eks.EksModel;
import dev.upshift.sandbox.spec.Blueprint;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.SandboxBehaviour;
import dev.upshift.sandbox.spec.Timing;
import dev.upshift.sandbox.spec.Timings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** The sandbox's model of EKS, served in AWS's wire formats, in front of a real control plane. */
final class Lab implements AutoCloseable {
    /** Flags that make {@code apply} keep up with a model in which updates take a second. */
    static final String BRISKLY = "--yes --poll-interval 200ms --lock-duration 5s";

    /** With the default interval, {@code verify} watches the applications for a whole minute. */
    static final String VERIFY = "verify --poll-interval 200ms";

    /** Every version that the lab has is then in support. */
    static final String AS_OF = "--as-of 2026-06-15";

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final Path folder;
    private final ControlPlane controlPlane;
    private final LabFleet fleet;
    private final SandboxBehaviour conditions;
    private final EksModel model;
    private final AwsFront front;

    private Lab(ClusterSpec spec, Path folder) {
        this.folder = folder;
        try {
            controlPlane = keep(new ControlPlane(folder.resolve("control-plane")));
            fleet = keep(new LabFleet(controlPlane));
            Blueprint blueprint = spec.startingAt(Instant.now()).build();
            Map<Timing, Duration> timings = new HashMap<>(Timings.BRISK.changed());
            timings.putAll(blueprint.timings().changed());
            conditions = SandboxBehaviour.of(blueprint.quirks(), new Timings(timings));
            model = EksModel.create(blueprint, fleet, conditions);
            front = keep(AwsFront.start(
                    Backend.of(model),
                    () -> new ClusterAccess.Endpoint(
                            controlPlane.endpoint(), controlPlane.authority().data())));
            controlPlane.webhooks().reviewTokensWith(front.tokenReviews()::answer);
            Loop eks = keep(new Loop("EKS", () -> model.advance(Instant.now())));
            Await.until("the cluster to settle", () -> {
                eks.requireWorking();
                return ask(LabFleet::hasSettled);
            });
        } catch (RuntimeException | AssertionError e) {
            close();
            throw e;
        }
    }

    static Lab start(ClusterSpec spec, Path folder) {
        return new Lab(spec, folder);
    }

    /** The packaged tool in a folder of this name, with this lab for its AWS. */
    Tool tool(String name) {
        return new Tool(folder.resolve(name), front.environment());
    }

    /** Creates the roles that {@code iam-policy} prints. */
    void grant(Permissions.Need need) {
        controlPlane.rbac().create(ShopPermissions.of(need).rbac());
    }

    /** From now on the tool has exactly the IAM policy and the RBAC roles that {@code iam-policy --apply} prints. */
    void grantRightsToApply() {
        front.iam()
                .attach(ShopPermissions.of(new Permissions.Need(true, true, List.of()))
                        .iam());
        front.tokenReviews().groups("upshift-read", "upshift-apply");
        grant(new Permissions.Need(true, true, List.of()));
    }

    AutoScalingPort autoScaling() {
        return model.autoScaling();
    }

    AwsFront aws() {
        return front;
    }

    /** What goes wrong in the model itself, behind the front. */
    Set<Fault> faults() {
        return conditions.faults();
    }

    /** As {@link LabFleet#crash}. */
    void crash(BiPredicate<String, String> pods) {
        fleet.crash(pods);
    }

    EksPort.Writer eks() {
        return model.eks();
    }

    ControlPlane controlPlane() {
        return controlPlane;
    }

    /** The fleet is the model's, and bears one thread at a time. */
    <T> T ask(Function<LabFleet, T> question) {
        synchronized (model) {
            return question.apply(fleet);
        }
    }

    List<Update> updates(UpdateSubject subject) {
        return new UpdateHistory(eks()).of(subject);
    }

    /** Closes every part, whatever the others throw. */
    @Override
    public void close() {
        AutoCloseable part = parts.poll();
        if (part != null) {
            try (AutoCloseable rest = this) {
                part.close();
            } catch (Exception e) {
                throw new AssertionError("The lab did not close", e);
            }
        }
    }

    private <T extends AutoCloseable> T keep(T part) {
        parts.push(part);
        return part;
    }
}
