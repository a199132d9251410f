package dev.upshift.plan.planner.draft;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.plan.NodeImage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes a manual step for Terraform. A snapshot does not show whether the code has plain resources or
 * terraform-aws-modules/eks, so the step gives the edit for both.
 */
final class EksModuleInputs {
    /** The provider ends a generated name with a time and a counter. */
    static final Pattern GENERATED_SUFFIX = Pattern.compile("-?20\\d{16}\\p{XDigit}{8}$");

    static final String VERSION_INPUT =
            "With terraform-aws-modules/eks, the input for a Kubernetes version is kubernetes_version, or cluster_version before v21.";

    private EksModuleInputs() {}

    static List<String> ofCluster(KubeVersion to) {
        List<String> lines = new ArrayList<>(List.of(
                "With terraform-aws-modules/eks, where version is the module's own, set instead:",
                kubernetesVersion(to)));
        lines.addAll(applyOnly("aws_eks_cluster.this"));
        return lines;
    }

    static List<String> ofNodegroup(String name, KubeVersion to, Optional<NodeImage> image) {
        String key = GENERATED_SUFFIX.matcher(name).replaceFirst("");
        List<String> lines = new ArrayList<>(
                List.of("With terraform-aws-modules/eks, set instead in its entry of eks_managed_node_groups:"));
        if (image.isEmpty()) {
            lines.add("  ami_id = an AMI that has kubelet " + to);
        } else if (image.get() instanceof NodeImage.EksRelease eks) {
            lines.add(kubernetesVersion(to) + "; without it, the cluster's");
            if (eks.release() != null) {
                lines.add("  ami_release_version = \"" + eks.release()
                        + "\"  # unless use_latest_ami_release_version is on, as it is by default from v21");
            }
        } else if (image.get() instanceof NodeImage.CustomAmi custom) {
            lines.add("  ami_id = \"" + custom.ami() + '"');
        }
        image.filter(next -> !(next instanceof NodeImage.CustomAmi))
                .map(NodeImage::template)
                .ifPresent(template -> lines.add("  launch_template_version = \"" + template.version() + '"'));
        lines.addAll(applyOnly("module.eks_managed_node_group[\"" + key + "\"].aws_eks_node_group.this"));
        return lines;
    }

    static List<String> ofAddon(String cluster, String name, Version to) {
        List<String> lines = new ArrayList<>(List.of(
                "With terraform-aws-modules/eks, set both in its entry of addons, or of cluster_addons before v21."));
        lines.addAll(
                applyOnly("aws_eks_addon.this[\"" + name + "\"]", "aws_eks_addon.before_compute[\"" + name + "\"]"));
        lines.add(
                "The module's add-ons depend on its node groups. If that plan changes a node group, do not apply it, and run instead:");
        lines.add(
                "  aws eks update-addon --cluster-name %s --addon-name %s --addon-version %s --resolve-conflicts PRESERVE"
                        .formatted(cluster, name, to));
        lines.add(
                "If the code pins no version, you can make upshift the add-on's owner in the settings, and plan again.");
        return lines;
    }

    private static String kubernetesVersion(KubeVersion to) {
        return "  kubernetes_version = \"" + to + "\"  # cluster_version before v21";
    }

    /** A plain apply would also make the changes of later steps, outside their gates. */
    private static List<String> applyOnly(String... addresses) {
        return List.of(
                "Then apply that resource alone. 'terraform state list' shows its address, which in a module named eks gives:",
                Stream.of(addresses)
                        .map(address -> " -target='module.eks." + address + "'")
                        .collect(Collectors.joining("", "  terraform apply", "")));
    }
}
