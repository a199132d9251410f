package dev.upshift.app.rehearsal;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.Digests;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.HealthCheck;
import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.Hook;
import dev.upshift.plan.Goal;
import dev.upshift.policy.scheduling.Restarts;
import dev.upshift.port.EksPort;
import dev.upshift.port.EksPort.AddonRequest;
import dev.upshift.port.EksPort.Conflicts;
import dev.upshift.port.HealthPort;
import dev.upshift.port.KarpenterPort;
import dev.upshift.port.KubePort;
import dev.upshift.port.Ports;
import dev.upshift.port.RequestToken;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.memory.MemoryFleet;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Simulates the manual steps, hooks and health URLs of a plan during a rehearsal. */
public record SimulatedOperator(Sandbox sandbox) implements HealthPort {
    @Override
    public Sample sample(HealthUrl url) {
        return Sample.GOOD;
    }

    @Override
    public Sample sample(HealthCheck check) {
        return Sample.GOOD;
    }

    @Override
    public RunningHook start(Hook hook, Map<String, String> environment) {
        return () -> Optional.of(new HookResult(true, "was not run."));
    }

    /** Starts the change, as its owner would. */
    void carryOut(Goal goal) {
        goal.accept(new Changes(this, sandbox.ports(), new RequestToken(Digests.sha256(goal + " " + sandbox.now()))))
                .run();
    }

    private record Changes(SimulatedOperator operator, Ports ports, RequestToken token)
            implements Goal.Visitor<Runnable> {
        @Override
        public Runnable back(Goal.Back goal) {
            return goal.to().accept(this);
        }

        @Override
        public Runnable controlPlaneAt(Goal.ControlPlaneAt goal) {
            return () -> ports.eks().updateClusterVersion(goal.version(), false, token);
        }

        @Override
        public Runnable kubeletsAt(Goal.KubeletsAt goal) {
            return () -> operator.replace(goal.nodes(), goal.version(), token);
        }

        @Override
        public Runnable imageAt(Goal.ImageAt goal) {
            return () -> operator.patch(goal, token);
        }

        @Override
        public Runnable addonAt(Goal.AddonAt goal) {
            return () -> operator.update(goal, token);
        }

        @Override
        public Runnable sited(Goal.Sited goal) {
            return () -> operator.place(goal);
        }

        @Override
        public Runnable vacated(Goal.Vacated goal) {
            return () -> fleet().dismiss(goal.tenant());
        }

        @Override
        public Runnable deleted(Goal.Deleted goal) {
            String name = goal.resource().name();
            return goal.resource().equals(FargateProfile.refOf(name))
                    ? () -> ports.eks().deleteFargateProfile(name)
                    : () -> ports.eks().deleteNodegroup(name);
        }

        @Override
        public Runnable componentAt(Goal.ComponentAt goal) {
            return () -> fleet().upgrade(goal.name(), goal.version());
        }

        @Override
        public Runnable appAt(Goal.AppAt goal) {
            return () -> fleet().inventory()
                    .upgradeRelease(goal.release(), goal.version().text());
        }

        @Override
        public Runnable apiUnused(Goal.ApiUnused goal) {
            return () -> fleet().inventory().migrateFrom(goal.apiVersion());
        }

        @Override
        public Runnable roleAllows(Goal.RoleAllows goal) {
            return () -> fleet().grantAll(goal.roleArn());
        }

        @Override
        public Runnable karpenterMigrated(Goal.KarpenterMigrated goal) {
            return fleet()::finishKarpenterMigration;
        }

        private MemoryFleet fleet() {
            return operator.sandbox().fleet();
        }
    }

    private void place(Goal.Sited goal) {
        Ports ports = sandbox.ports();
        ports.kube().setPlacement(goal.workload(), goal.siting());
        if (ports.kube()
                .workload(goal.workload())
                .filter(workload -> !Restarts.replacesPods(workload))
                .isPresent()) {
            deletePodsOf(goal.workload());
        }
    }

    private void deletePodsOf(ObjectRef workload) {
        KubePort.Writer kube = sandbox.ports().kube();
        kube.deletePods(kube.pods().stream()
                .filter(pod -> pod.controllerOrSelf().equals(workload))
                .map(Pod::ref)
                .toList());
    }

    private void replace(NodeSet nodes, KubeVersion to, RequestToken token) {
        Ports ports = sandbox.ports();
        ObjectRef workload = nodes.workload();
        if (nodes.compute() == Compute.MANAGED) {
            ports.eks()
                    .updateNodegroupVersion(
                            EksPort.NodegroupVersionRequest.toVersion(requireNonNull(nodes.name()), to), token);
        } else if (workload != null) {
            deletePodsOf(workload);
        } else {
            pinAmis(nodes, to);
            sandbox.model().replaceNodes(nodes, to);
        }
    }

    /** While their EC2NodeClass has an alias, Karpenter would upgrade the rolled-back nodes again. */
    private void pinAmis(NodeSet nodes, KubeVersion to) {
        KarpenterPort.Writer karpenter = sandbox.ports().karpenter();
        karpenter.nodePools().stream()
                .filter(pool -> nodes.equals(NodeSet.karpenterPool(pool.name()))
                        && to.isBefore(sandbox.ports().kube().serverVersion()))
                .forEach(pool -> karpenter.setAmis(
                        pool.nodeClass(),
                        new AmiChoice(
                                null, List.of(Json.MAPPER.createObjectNode().put("name", "node-" + to + "-*")))));
    }

    private void update(Goal.AddonAt goal, RequestToken token) {
        EksPort.Writer eks = sandbox.ports().eks();
        Version to = goal.version();
        Addon addon = eks.addon(goal.name()).orElse(null);
        if (addon != null) {
            String values = addon.configurationValues();
            eks.updateAddon(
                    new AddonRequest(goal.name(), to, Conflicts.PRESERVE, values, addon.serviceAccountRoleArn()),
                    token);
        } else {
            sandbox.fleet()
                    .addon(goal.name())
                    .map(running -> running.withImage(new Image(running.image().repository() + ":" + to)))
                    .ifPresent(sandbox.fleet()::installAddon);
        }
    }

    private void patch(Goal.ImageAt goal, RequestToken token) {
        Ports ports = sandbox.ports();
        Nodegroup group = ports.eks().nodegroup(goal.nodegroup()).orElseThrow();
        Nodegroup.Template template = group.launchTemplate();
        String release = goal.image().release();
        Long named = goal.image().launchTemplateVersion();
        boolean custom = group.amiType().isCustom();
        if (template != null && named != null) {
            template = new Nodegroup.Template(template.id(), named);
        } else if (template != null && custom && release != null) {
            template = new Nodegroup.Template(
                    template.id(),
                    ports.ec2()
                            .createLaunchTemplateVersion(template, release, "", token)
                            .version());
        }
        ports.eks()
                .updateNodegroupVersion(
                        new EksPort.NodegroupVersionRequest(
                                group.name(), custom ? null : goal.version(), custom ? null : release, template, false),
                        token);
    }
}
