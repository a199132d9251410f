package dev.upshift.plan.planner.draft;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.CronJob;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.NodeImage;
import dev.upshift.policy.OwnerFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes the instructions of manual steps: the exact changes that the user must make, one line per element. */
public final class ManualStepInstructions {
    /** Up to this version, kube-proxy's image tag contains "minimal", which the add-on version does not. */
    private static final KubeVersion LAST_MINIMAL_KUBE_PROXY = new KubeVersion(1, 33);

    private ManualStepInstructions() {}

    public static String ownedBy(Owner owner) {
        return "You must make this change yourself, because it is managed by " + owner.title() + ".";
    }

    public static List<String> cluster(Owner owner, Cluster cluster, KubeVersion to) {
        return resource(
                owner,
                "aws_eks_cluster",
                "cluster " + cluster.name(),
                List.of(new OwnerFields(owner).clusterVersion(to)),
                EksModuleInputs.ofCluster(to));
    }

    public static List<String> managedAddon(Owner owner, Cluster cluster, String name, Version to) {
        OwnerFields names = new OwnerFields(owner);
        return resource(
                owner,
                "aws_eks_addon",
                "add-on " + name,
                List.of(names.addonVersion(to), names.preserveOnUpdate()),
                EksModuleInputs.ofAddon(cluster.name(), name, to));
    }

    public static List<String> nodegroup(Owner owner, Nodegroup group, KubeVersion to, Optional<NodeImage> image) {
        if (owner == Owner.EKSCTL) {
            return List.of("Run:", "  " + eksctlUpgrade(group, to, image));
        }
        OwnerFields names = new OwnerFields(owner);
        List<String> fields = new ArrayList<>();
        if (image.isEmpty()) {
            fields.add(names.launchTemplateVersionName() + " = a version whose AMI has kubelet " + to);
        } else if (image.get() instanceof NodeImage.EksRelease eks) {
            names.nodegroupVersion(to).ifPresent(fields::add);
            Optional.ofNullable(eks.release()).map(names::releaseVersion).ifPresent(fields::add);
            Optional.ofNullable(eks.template())
                    .ifPresent(template -> fields.add(names.launchTemplateVersion(template.version())));
        } else if (image.get() instanceof NodeImage.CustomTemplate custom) {
            fields.add(names.launchTemplateVersion(custom.template().version()));
        } else if (image.get() instanceof NodeImage.CustomAmi custom) {
            fields.add(names.launchTemplateVersionName() + " = a new version with image_id = \"" + custom.ami() + '"');
        }
        List<String> inModule = EksModuleInputs.ofNodegroup(group.name(), to, image);
        return resource(owner, "aws_eks_node_group", "node group " + group.name(), fields, inModule);
    }

    /** eksctl upgrades a node group from its flags, and not from its config file. */
    private static String eksctlUpgrade(Nodegroup group, KubeVersion to, Optional<NodeImage> image) {
        String flag = "--launch-template-version VERSION_WITH_THE_NEW_AMI";
        if (image.orElse(null) instanceof NodeImage.EksRelease eks) {
            flag = eks.release() == null ? "--kubernetes-version " + to : "--release-version " + eks.release();
        } else if (image.orElse(null) instanceof NodeImage.CustomTemplate custom) {
            flag = "--launch-template-version " + custom.template().version();
        }
        return "eksctl upgrade nodegroup --cluster CLUSTER --name " + group.name() + " " + flag;
    }

    public static List<String> selfManagedAddon(Owner owner, AddonInstall install, Version to) {
        DefaultAddon addon = install.addon();
        boolean minimal =
                addon == DefaultAddon.KUBE_PROXY && !to.asKubeVersion().isAfter(LAST_MINIMAL_KUBE_PROXY);
        String tag = minimal ? to.toString().replaceFirst("(-minimal)?-eksbuild", "-minimal-eksbuild") : to.toString();
        List<String> lines = new ArrayList<>(List.of(
                "In the source of %s, set for the container %s:".formatted(addon.workload(), addon.container()),
                "  image: " + install.image().repository() + ":" + tag));
        if (addon == DefaultAddon.VPC_CNI) {
            lines.add("Give the init container the same tag.");
        }
        if (!install.image().repository().contains(".dkr.ecr.")) {
            lines.add("This tag belongs to an EKS image, so copy that image to your registry first.");
        }
        lines.add(deliver(owner));
        return List.copyOf(lines);
    }

    public static List<String> restart(Owner owner, Workload workload, KubeVersion to) {
        return List.of(
                "In the source of " + workload.ref() + ", set under spec.template.metadata.annotations:",
                "  upshift.dev/kubelet: \"" + to + "\"",
                deliver(owner));
    }

    /** Returns the instructions that make a pod template edit in the workload's source. */
    public static List<String> placement(Owner owner, PodTemplateOwner workload, PlacementPatch placement) {
        String template = workload instanceof CronJob ? "spec.jobTemplate.spec.template" : "spec.template";
        List<String> lines =
                new ArrayList<>(List.of("In the source of " + workload.ref() + ", under " + template + ":"));
        String annotation = "metadata.annotations  " + PlacementPatch.ANNOTATION + ": " + PlacementPatch.EC2_VALUE;
        if (placement.platform() != null) {
            lines.add((placement.platform() == PlacementPatch.Platform.EC2 ? "  add to " : "  remove from ")
                    + annotation);
        }
        Optional.ofNullable(placement.unpin())
                .ifPresent(label -> lines.add(
                        "  remove from spec.nodeSelector or the node affinity  " + label.key() + ": " + label.value()));
        Optional.ofNullable(placement.pin())
                .ifPresent(label -> lines.add("  add to spec.nodeSelector  " + label.key() + ": " + label.value()));
        lines.add(deliver(owner));
        return lines;
    }

    /** Returns the patch as Helm values, with the names that most charts use. */
    public static String helmValues(PlacementPatch placement) {
        List<String> values = new ArrayList<>();
        if (placement.platform() != null) {
            String value = placement.platform() == PlacementPatch.Platform.EC2 ? PlacementPatch.EC2_VALUE : "null";
            values.add("podAnnotations: {" + PlacementPatch.ANNOTATION + ": " + value + "}");
        }
        Map<String, String> selector = new TreeMap<>();
        Optional.ofNullable(placement.unpin()).ifPresent(label -> selector.put(label.key(), "null"));
        Optional.ofNullable(placement.pin()).ifPresent(label -> selector.put(label.key(), '"' + label.value() + '"'));
        if (!selector.isEmpty()) {
            values.add(selector.entrySet().stream()
                    .map(entry -> entry.getKey() + ": " + entry.getValue())
                    .collect(Collectors.joining(", ", "nodeSelector: {", "}")));
        }
        return Words.list(values);
    }

    /** Returns the action that Upshift would run, or a manual step if the resource has another owner. */
    public static Action deletion(Owner owner, ObjectRef resource, Action automatic) {
        List<String> edit = List.of("Remove " + resource + " from its source.", deliver(owner));
        return owner == Owner.UPSHIFT ? automatic : new Action.Handoff(owner, new Goal.Deleted(resource), edit);
    }

    private static List<String> resource(
            Owner owner, String terraformType, String thing, List<String> fields, List<String> forTerraform) {
        List<String> lines = new ArrayList<>();
        lines.add(
                owner == Owner.TERRAFORM
                        ? "In the " + terraformType + " of " + thing + ", set:"
                        : "In the definition of " + thing + ", set:");
        fields.forEach(field -> lines.add("  " + field));
        lines.addAll(owner == Owner.TERRAFORM ? forTerraform : List.of(deliver(owner)));
        return List.copyOf(lines);
    }

    public static String deliver(Owner owner) {
        return switch (owner) {
            case TERRAFORM -> "Then run terraform apply.";
            case ARGO_CD -> "Then commit, and let Argo CD sync.";
            case FLUX -> "Then commit, and let Flux reconcile.";
            case HELM -> "Then run helm upgrade on its release.";
            case EKSCTL ->
                "Then run 'eksctl upgrade cluster -f FILE --approve', or for an add-on 'eksctl update addon -f FILE'.";
            case CLOUDFORMATION -> "Then update the stack.";
            case CDK -> "Then run cdk deploy.";
            case CROSSPLANE, ACK -> "Then apply it, and let " + owner.title() + " reconcile.";
            case UPSHIFT, KARPENTER, OPERATOR -> "Then apply the change.";
        };
    }
}
