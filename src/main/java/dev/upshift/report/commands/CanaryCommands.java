package dev.upshift.report.commands;

import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Taint;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.NodeImage;
import java.util.Optional;

/** The commands that try a new node version on a temporary node group. */
record CanaryCommands(Script script) implements CanaryAction.CanaryVisitor<Script> {
    private static final String NODE = "\"$node\"";

    @Override
    public Script setCanaryNodes(CanaryAction.SetCanaryNodes action) {
        if (!action.marked()) {
            String chosen = chosenNodesOf(action.nodegroup());
            return script.comment("Keep the annotation on any node that had it before.")
                    .run(script.kubectl("annotate", "nodes")
                            .option("--selector", chosen)
                            .words(Node.NO_SCALE_DOWN + "-"))
                    .run(script.kubectl("label", "nodes")
                            .option("--selector", chosen)
                            .words(Node.CANARY_MARK + "-"));
        }
        return script.comment(
                        "Choose %s of the Ready nodes of node group %s, with as many different workloads as possible. Run this with $node set to each:"
                                .formatted(action.size(), action.nodegroup()))
                .run(script.kubectl("label", "node").shell(NODE).words(Node.CANARY_MARK + "=true"))
                .run(script.kubectl("annotate", "node").shell(NODE).words(Node.NO_SCALE_DOWN + "=true"));
    }

    /** The label selector of the nodes that a drain or a cordon is about, if they have one. */
    static Optional<String> selectorOf(DrainTarget target) {
        if (target instanceof DrainTarget.ChosenForCanary chosen) {
            return Optional.of(chosenNodesOf(chosen.nodegroup()));
        }
        return target instanceof DrainTarget.Temporary temporary
                ? Optional.of(Label.ofNodegroup(temporary.name()).toString())
                : Optional.empty();
    }

    private static String chosenNodesOf(String nodegroup) {
        return Label.ofNodegroup(nodegroup) + "," + Node.CANARY_MARK;
    }

    @Override
    public Script setTemporaryNodegroup(CanaryAction.SetTemporaryNodegroup action) {
        if (!action.present()) {
            return new MigrationCommands(script).deleteNodegroup(new MigrationAction.DeleteNodegroup(action.name()));
        }
        Nodegroup.Template template = action.image().template();
        ShellCommand create = script.nodegroup("create-nodegroup", action.name())
                .option("--cli-input-json", "file://group.json")
                .shell("--scaling-config \"minSize=$size,maxSize=$size,desiredSize=$size\"")
                .option("--tags", GroupDetail.TEMPORARY_TAG + "=" + action.like());
        if (action.image() instanceof NodeImage.EksRelease eks) {
            create.option("--kubernetes-version", action.version()).option("--release-version", eks.release());
        }
        String edit = action.image() instanceof NodeImage.CustomAmi custom
                ? "Create a launch template version with " + custom.ami() + ", and name it in the file. "
                : template == null
                        ? ""
                        : "Set the launch template's version to " + template.version() + " in the file. ";
        script.saveGroup(action.like(), "amiType", "instanceTypes", "diskSize", "remoteAccess", "launchTemplate")
                .comment(
                        edit
                                + "Remove the fields that are null, the launch template's name, an amiType of CUSTOM, and the subnets outside the chosen nodes' zones. Set $size to the number of chosen nodes. Then:")
                .run(create)
                .run(script.waiter("nodegroup-active").option("--nodegroup-name", action.name()));
        return new MigrationCommands(script).attach(action.name(), action.trafficSources());
    }

    @Override
    public Script setCanaryTaints(CanaryAction.SetCanaryTaints action) {
        return script.run(script.kubectl("taint", "nodes")
                .option(
                        "--selector",
                        Node.NODEGROUP_LABEL + "!=" + action.canary() + "," + Node.COMPUTE_TYPE_LABEL + "!=fargate")
                .words(Taint.NOT_CANARY.key() + ":PreferNoSchedule" + (action.present() ? "" : "-")));
    }

    @Override
    public Script confirmCanary(CanaryAction.ConfirmCanary action) {
        return script.comment("Continue only if application pods run on these nodes:")
                .describeNodesOf(action.canary());
    }

    @Override
    public Script setMoveTrial(CanaryAction.SetMoveTrial action) {
        String back = action.replacement() == null
                ? "evict the pods that moved."
                : "drain and delete node group " + action.replacement() + ".";
        return script.comment(
                        action.begins()
                                ? "Note which pods run on these nodes:"
                                : "Continue only if the applications are healthy. Otherwise uncordon these nodes, revert the edits of pod templates, and "
                                        + back)
                .describeNodesOf(action.nodegroup());
    }

    @Override
    public Script promoteCanary(CanaryAction.PromoteCanary action) {
        return script.run(script.kubectl("cordon").option("--selector", Label.ofNodegroup(action.canary())));
    }
}
