package dev.upshift.check.versions;

import dev.upshift.check.Evidence;
import dev.upshift.check.Hop;
import dev.upshift.check.Rule;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.policy.SkewPolicy;
import java.util.stream.Stream;

public final class KubeProxySkew implements Rule {
    private static final String ID = "kube-proxy-skew";

    @Override
    public Stream<Finding> beforeHop(Hop hop, Evidence evidence) {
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
