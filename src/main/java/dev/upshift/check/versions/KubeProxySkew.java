package dev.upshift.check.versions;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.policy.SkewPolicy;
import java.util.List;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class KubeProxySkew implements Rule {
    private static final String ID = "kube-proxy-skew";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.VERSIONS.rule(
                ID,
                "kube-proxy may be at most three minor versions older than the control plane.",
                "Update kube-proxy before the control plane upgrade."));
    }

    @Override
    public Stream<Finding> beforeHop(ControlPlaneMove hop, Evidence evidence) {
        DefaultAddon addon = DefaultAddon.KUBE_PROXY;
        return evidence.snapshot().kubernetes().install(addon).stream()
                .flatMap(install -> install.image().version().stream())
                .map(running ->
                        hop.provisions().versionOf(addon.addonName(), running).asKubeVersion())
                .filter(version -> version.isBefore(hop.to()) && !SkewPolicy.allows(hop.to(), version))
                .map(version -> Finding.blocker(ID)
                        .about(addon.workload())
                        .at(hop.to())
                        .saying(
                                "kube-proxy is at %s, too old for a control plane at %s.".formatted(version, hop.to()),
                                "Update kube-proxy first. A new plan does so, or hands it off."));
    }
}
