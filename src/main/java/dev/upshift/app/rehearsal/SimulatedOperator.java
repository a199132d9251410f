package dev.upshift.app.rehearsal;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.Digests;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.Hook;
import dev.upshift.plan.Goal;
import dev.upshift.policy.scheduling.Restarts;
import dev.upshift.port.ControllerPort;
import dev.upshift.port.EksPort;
import dev.upshift.port.KubePort;
import dev.upshift.port.Ports;
import dev.upshift.port.Probes;
import dev.upshift.port.RequestToken;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.fleet.AddonWorkload;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Simulates the manual steps, hooks and health URLs of a plan during a rehearsal. */
public record SimulatedOperator(Sandbox sandbox) implements Probes {
    @Override
    public Optional<String> check(HealthUrl url) {
        return Optional.empty();
    }

    @Override
    public RunningHook start(Hook hook, Map<String, String> environment) {
        return () -> Optional.of(new HookResult(true, "was not run."));
    }

    /** Starts the change, as its owner would. */
    void bringAbout(Goal goal) {
        RequestToken token = new RequestToken(Digests.sha256(goal + " " + sandbox.now()));
        if (goal instanceof Goal.ControlPlaneAt controlPlane) {
            sandbox.ports().eks().updateClusterVersion(controlPlane.version(), false, token);
        } else if (goal instanceof Goal.KubeletsAt kubelets) {
            replace(kubelets.nodes(), kubelets.version(), token);
        } else if (goal instanceof Goal.AddonAt addon) {
            update(addon, token);
        } else if (goal instanceof Goal.Condition condition) {
            meet(condition);
        }
    }

    private void meet(Goal.Condition condition) {
        Ports ports = sandbox.ports();
        if (condition instanceof Goal.Sited sited) {
            ports.workloads().site(sited.workload(), sited.siting());
            if (ports.kube()
                    .workload(sited.workload())
                    .filter(workload -> !Restarts.replacesPods(workload))
                    .isPresent()) {
                deletePodsOf(sited.workload());
            }
        } else if (condition instanceof Goal.Vacated vacated) {
            sandbox.fleet().dismiss(vacated.tenant());
        } else if (condition instanceof Goal.Deleted deleted) {
            String name = deleted.resource().name();
            if (deleted.resource().equals(FargateProfile.refOf(name))) {
                ports.compute().deleteFargateProfile(name);
            } else {
                ports.compute().deleteNodegroup(name);
            }
        } else if (condition instanceof Goal.ComponentAt component) {
            sandbox.fleet().upgrade(component.name(), component.version());
        } else if (condition instanceof Goal.AppAt app) {
            sandbox.fleet()
                    .inventory()
                    .upgradeRelease(app.release(), app.version().text());
        } else if (condition instanceof Goal.ApiUnused api) {
            sandbox.fleet().inventory().migrateFrom(api.apiVersion());
        } else if (condition instanceof Goal.RoleAllows role) {
            sandbox.fleet().grantAll(role.roleArn());
        } else if (condition instanceof Goal.KarpenterMigrated) {
            sandbox.fleet().finishKarpenterMigration();
        }
    }

    private void deletePodsOf(ObjectRef workload) {
        KubePort kube = sandbox.ports().kube();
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
                            new EksPort.NodegroupVersionRequest(requireNonNull(nodes.name()), to, null, null, false),
                            token);
        } else if (workload != null) {
            deletePodsOf(workload);
        } else {
            pinAmis(nodes, to);
            sandbox.model().replaceNodes(nodes, to);
        }
    }

    /** While their EC2NodeClass has an alias, Karpenter would upgrade the rolled-back nodes again. */
    private void pinAmis(NodeSet nodes, KubeVersion to) {
        ControllerPort controllers = sandbox.ports().controllers();
        controllers.nodePools().stream()
                .filter(pool -> nodes.equals(NodeSet.karpenterPool(pool.name()))
                        && to.isBefore(sandbox.ports().kube().serverVersion()))
                .forEach(pool -> controllers.setAmis(
                        pool.nodeClass(),
                        new AmiChoice(
                                null, List.of(Json.MAPPER.createObjectNode().put("name", "node-" + to + "-*")))));
    }

    private void update(Goal.AddonAt goal, RequestToken token) {
        EksPort eks = sandbox.ports().eks();
        eks.addon(goal.name())
                .ifPresentOrElse(
                        addon -> eks.updateAddon(
                                new EksPort.AddonRequest(
                                        goal.name(),
                                        goal.version(),
                                        EksPort.Conflicts.PRESERVE,
                                        addon.configurationValues(),
                                        addon.serviceAccountRoleArn()),
                                token),
                        () -> sandbox.fleet()
                                .addon(goal.name())
                                .ifPresent(running -> sandbox.fleet()
                                        .installAddon(new AddonWorkload(
                                                running.name(),
                                                running.workload(),
                                                new Image(running.image().repository() + ":" + goal.version()),
                                                running.owner(),
                                                running.roleArn(),
                                                running.settings()))));
    }
}
