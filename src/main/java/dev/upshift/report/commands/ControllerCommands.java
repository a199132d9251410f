package dev.upshift.report.commands;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Words;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.Node;
import dev.upshift.plan.ControllerChange;
import dev.upshift.store.Json;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** The commands that upgrade controllers, and manage Karpenter's nodes. */
record ControllerCommands(Script script) implements ControllerChange.ChangeVisitor<Script> {
    @Override
    public Script upgradeCrds(ControllerChange.UpgradeCrds action) {
        ObjectRef release = action.release();
        script.run(script.kubectl(
                        "get", release == null ? "crds" : "crds,nodepools.karpenter.sh,ec2nodeclasses", "--output=yaml")
                .savedTo(action.name() + "-backup.yaml"));
        if (release == null) {
            return script.run(ShellCommand.of("helm", "show", "crds")
                            .words(action.chart().asArguments())
                            .savedTo("crds.yaml"))
                    .run(script.kubectl("apply", "--server-side", "--force-conflicts", "--filename=crds.yaml"));
        }
        ShellCommand label = script.kubectl("label", "crd")
                .shell("\"$crd\"")
                .words("--overwrite", "app.kubernetes.io/managed-by=Helm");
        ShellCommand annotate = script.kubectl("annotate", "crd")
                .shell("\"$crd\"")
                .words("meta.helm.sh/release-name=" + release.name())
                .words("meta.helm.sh/release-namespace=" + release.namespace(), "helm.sh/resource-policy=keep");
        ShellCommand upgrade = helm(release, "upgrade").words(action.chart().asArguments());
        return script.comment(
                        "Run these with $crd set to each of the chart's CRDs that belongs to no Helm release yet:")
                .run(label)
                .run(annotate)
                .comment("Never roll this release back, and never uninstall it.")
                .run(upgrade.words("--install", "--reset-then-reuse-values"));
    }

    @Override
    public Script upgradeController(ControllerChange.UpgradeController action) {
        ObjectRef release = action.release();
        script.comment("The file can contain secrets.")
                .run(helm(release, "get", "values").option("--output", "yaml").savedTo("values.yaml"));
        if (!action.dropsValues().isEmpty()) {
            script.comment("Remove " + Words.list(action.dropsValues()) + " from the file. Then:");
        }
        return script.comment(
                        "Pass integers of seven digits or more with --set too: from a file, Helm prints them with an exponent.")
                .run(helm(release, "upgrade")
                        .words(action.chart().asArguments())
                        .words("--reset-values", "--values=values.yaml"))
                .run(script.kubectl(action.workload(), "rollout", "status"))
                .comment("Check its image and its log. To roll back, run helm rollback on this release.");
    }

    @Override
    public Script setDriftHold(ControllerChange.SetDriftHold action) {
        ObjectNode patch = Json.MAPPER.createObjectNode();
        List<NodePool.Budget> budgets = action.applyTo(action.budgets());
        patch.withObject("/spec/disruption")
                .set("budgets", budgets.isEmpty() ? null : Json.MAPPER.valueToTree(budgets));
        return patch(poolNamed(action.nodePool()), patch);
    }

    @Override
    public Script setPoolEmpty(ControllerChange.SetPoolEmpty action) {
        ObjectNode patch = Json.MAPPER.createObjectNode();
        Integer replicas = action.replicas();
        if (replicas == null) {
            patch.withObject("/spec/limits").set("cpu", action.empty() ? patch.stringNode("0") : action.cpuLimit());
        } else {
            patch.withObject("/spec").put("replicas", action.empty() ? 0 : replicas);
        }
        patch(poolNamed(action.nodePool()), patch);
        Label nodes = new Label(Node.NODEPOOL_LABEL, action.nodePool());
        return !action.empty()
                ? script
                : script.run(script.forcedDrain(nodes))
                        .run(script.kubectl("delete", "nodes").option("--selector", nodes));
    }

    @Override
    public Script setAmis(ControllerChange.SetAmis action) {
        ObjectNode patch = Json.MAPPER.createObjectNode();
        patch.withObject("/spec")
                .put("amiFamily", action.to().family())
                .putArray("amiSelectorTerms")
                .addAll(action.to().terms());
        return patch("ec2nodeclass/" + action.nodeClass(), patch);
    }

    @Override
    public Script setTestPool(ControllerChange.SetTestPool action) {
        return !action.present()
                ? script.run(script.kubectl("delete", poolNamed(action.nodePool())))
                : script.run(script.kubectl("get", poolNamed(action.like()), "--output=yaml")
                                .savedTo("pool.yaml"))
                        .comment("In the file, keep only the name and spec.template. Name it " + action.nodePool()
                                + ", and give the template the label " + NodePool.TEST_LABEL
                                + "=true, and that key as its only taint. Then:")
                        .run(script.kubectl("create", "--filename=pool.yaml"));
    }

    @Override
    public Script uncordonPool(ControllerChange.UncordonPool action) {
        String marked = new Label(Node.NODEPOOL_LABEL, action.nodePool()) + "," + Node.CORDON_MARK;
        return script.run(script.kubectl("uncordon").option("--selector", marked))
                .run(script.kubectl("label", "nodes", Node.CORDON_MARK + "-").option("--selector", marked));
    }

    private static String poolNamed(String name) {
        return "nodepools.karpenter.sh/" + name;
    }

    private Script patch(String object, ObjectNode patch) {
        return script.run(
                script.kubectl("patch", object).option("--type", "merge").option("--patch", patch));
    }

    private ShellCommand helm(ObjectRef release, String... words) {
        return ShellCommand.of("helm")
                .option("--kubeconfig", script.kubeconfig())
                .option("--namespace", release.namespace())
                .words(words)
                .words(release.name());
    }
}
