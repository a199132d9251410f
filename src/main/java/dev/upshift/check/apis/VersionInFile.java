package dev.upshift.check.apis;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.VersionRange;
import dev.upshift.model.kube.FeatureUsage;
import java.util.Optional;

/** Judges the Kubernetes versions that are written in the files which describe a chart or a cluster. */
@AutoService(Explained.class)
public final class VersionInFile extends Rule {
    public VersionInFile() {
        super(
                Subject.APIS.rule(
                        RuleId.CHART_KUBE_VERSION,
                        "Helm refuses to install or upgrade a chart whose kubeVersion excludes the cluster's version. It is only a warning if the chart needs a version after the target.",
                        "Use a release of the chart that supports the target version, or widen the range after a test."),
                Subject.APIS.rule(
                        RuleId.VERSION_IN_FILE,
                        "A file names a Kubernetes version before the target: that of a cluster, for eksctl or Terraform, or the one for which Argo CD, kustomize or helmfile renders charts.",
                        "Change it with each upgrade."));
    }

    public static Optional<Finding> judge(FeatureUsage usage, KubeVersion target, Catalog catalog) {
        return switch (usage.kind()) {
            case CHART_KUBE_VERSION ->
                VersionRange.tryParse(usage.detail())
                        .filter(range -> !range.holdsSomePatchOf(target))
                        .map(range -> excluded(usage, range, target));
            case CLUSTER_VERSION_IN_FILE ->
                behind(
                        usage,
                        target,
                        Severity.INFO,
                        " is set to Kubernetes ",
                        "Change it with each upgrade, so that the file still describes the cluster.");
            case RENDERING_VERSION ->
                behind(
                        usage,
                        target,
                        Severity.WARNING,
                        " is always rendered for Kubernetes ",
                        "Raise kubeVersion with the cluster, or the chart may choose API versions that are gone.");
            case AMAZON_LINUX_2_IN_FILE ->
                Optional.of(catalog.calendar().lastAmazonLinux2())
                        .filter(target::isAfter)
                        .map(
                                last -> finding(RuleId.AMAZON_LINUX_2, Severity.BLOCKER, usage)
                                        .at(last.next())
                                        .saying(
                                                "%s is set to Amazon Linux 2 (%s), which has no AMI after %s."
                                                        .formatted(usage.object(), usage.detail(), last),
                                                "Add an AL2023 or Bottlerocket node group, and retire this one. EKS cannot change a node group's AMI type."));
            default -> Optional.empty();
        };
    }

    private static Finding excluded(FeatureUsage usage, VersionRange range, KubeVersion target) {
        boolean outgrown =
                new KubeVersion(target.major(), 0).upgradesTo(target).stream().anyMatch(range::holdsSomePatchOf);
        return finding(RuleId.CHART_KUBE_VERSION, outgrown ? Severity.BLOCKER : Severity.WARNING, usage)
                .saying(
                        "%s has the kubeVersion '%s', so Helm refuses to install or upgrade it on %s."
                                .formatted(usage.object(), usage.detail(), target),
                        "Use a release of the chart that supports %s, or widen the range after a test."
                                .formatted(target));
    }

    private static Optional<Finding> behind(
            FeatureUsage usage, KubeVersion target, Severity severity, String says, String fix) {
        return KubeVersion.tryParse(usage.detail())
                .filter(target::isAfter)
                .map(version -> finding(RuleId.VERSION_IN_FILE, severity, usage)
                        .saying(usage.object() + says + version + ".", fix));
    }

    private static Finding.Builder finding(RuleId rule, Severity severity, FeatureUsage usage) {
        return Sighting.of(rule, severity, usage.object(), usage.source(), usage.detail());
    }
}
