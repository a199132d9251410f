package dev.upshift.sandbox.eks;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.port.AutoScalingPort;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.EksPort;
import dev.upshift.port.ElbPort;
import dev.upshift.port.PortException;
import dev.upshift.port.QuotasPort;
import dev.upshift.port.SsmPort;
import dev.upshift.sandbox.fleet.NodeFleet;
import dev.upshift.sandbox.spec.Blueprint;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.SandboxBehaviour;
import dev.upshift.sandbox.spec.Timing;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Simulates EKS and EC2 on top of a {@link NodeFleet}, at the time that the caller supplies. Its ports are thread-safe.
 */
public final class EksModel {
    private static final int THROTTLED_ONE_IN = 211;

    private final Account account;
    private final Machines machines;
    private final ControlPlaneModel controlPlane;
    private final NodegroupModel nodegroups;
    private final AddonModel addons;
    private final InsightModel insights;
    private final Lifecycles lifecycles;
    private final SelfManagedModel selfManaged;

    private final ModelEc2 ec2;
    private final ModelAutoScaling autoScaling;
    private long calls;

    public EksModel(EksState state, NodeFleet fleet, SandboxBehaviour conditions, Instant now) {
        account = new Account(state, fleet, conditions, now);
        machines = new Machines(account);
        controlPlane = new ControlPlaneModel(account, machines);
        nodegroups = new NodegroupModel(account, machines);
        addons = new AddonModel(account);
        insights = new InsightModel(account);
        lifecycles = new Lifecycles(account, machines, nodegroups);
        selfManaged = new SelfManagedModel(account);
        ec2 = new ModelEc2(this, account, machines, nodegroups);
        autoScaling = new ModelAutoScaling(this, account, machines, lifecycles, selfManaged);
    }

    /** Sets the fleet up as the blueprint says. Its pods have yet to start. */
    public static EksModel create(Blueprint blueprint, NodeFleet fleet, SandboxBehaviour conditions) {
        EksModel model = new EksModel(ClusterFactory.stateOf(blueprint), fleet, conditions, blueprint.start());
        ClusterFactory.populate(blueprint, model.account, model.machines, model.nodegroups);
        model.insights.lookAgain();
        return model;
    }

    public synchronized EksState save() {
        return account.save();
    }

    public EksPort.Writer eks() {
        return new ModelEks(this, account, controlPlane, nodegroups, addons, insights, lifecycles);
    }

    public Ec2Port.Writer ec2() {
        return ec2;
    }

    public SsmPort ssm() {
        return ec2;
    }

    public QuotasPort quotas() {
        return ec2;
    }

    public AutoScalingPort.Writer autoScaling() {
        return autoScaling;
    }

    public ElbPort elb() {
        return autoScaling;
    }

    /** Does what is due by this time, the fleet's part included. */
    public synchronized void advance(Instant now) {
        account.now = now;
        account.fleet.advance(now);
        controlPlane.advance();
        nodegroups.advance();
        lifecycles.advance();
        selfManaged.advance();
        addons.advance();
        insights.advance();
        NodeReplacer.advance(account);
    }

    /** When {@link #advance} should next be called. Empty while EKS is idle, when any time will do. */
    public synchronized Optional<Instant> nextLook() {
        boolean busy = controlPlane.isBusy()
                || insights.isBusy()
                || selfManaged.isBusy()
                || !account.changes.isEmpty()
                || !account.groupJobs.isEmpty()
                || !account.resizing.isEmpty()
                || !account.addonJobs.isEmpty()
                || !account.replacements.isEmpty();
        return busy ? Optional.of(account.after(Timing.RETRY)) : Optional.empty();
    }

    /** Simulates the manual step in which the user replaces self-managed, hybrid or pinned Karpenter nodes. */
    public synchronized void replaceNodes(NodeSet nodes, KubeVersion to) {
        NodeReplacer.start(account, nodes, to, account.now);
    }

    /** Simulates Cluster Autoscaler, which calls Auto Scaling and not EKS. */
    public synchronized void autoscale(String nodegroup, int desired) {
        nodegroups.autoscale(nodegroup, desired);
    }

    /** Simulates a user who changes a node group's Auto Scaling group directly. */
    public synchronized void change(ScalingGroupSettings settings) {
        account.scalingGroups.put(settings.nodegroup(), settings);
    }

    /** The most instances, vCPUs and addresses that the managed groups have had beyond those that they had at first. */
    public synchronized Peak peak() {
        return machines.peak();
    }

    public record Peak(int instances, int vcpus, int addresses) {}

    /** One call of an AWS API. */
    synchronized <T> T call(Supplier<T> request) {
        if (account.conditions.has(Fault.EXPIRED_CREDENTIALS)) {
            throw new PortException(
                    PortException.Kind.CREDENTIALS_EXPIRED,
                    "The AWS credentials have expired.",
                    "Renew them, then run the command again.");
        }
        int every = account.conditions.has(Fault.THROTTLING) ? THROTTLED_ONE_IN : account.quirks.throttleEvery();
        if (every > 0 && ++calls % every == 0) {
            throw new PortException(PortException.Kind.UNAVAILABLE, "AWS is throttling requests.", "Try again.");
        }
        return request.get();
    }

    /** One call of an AWS API that has no answer. */
    void run(Runnable request) {
        call(() -> {
            request.run();
            return true;
        });
    }
}
