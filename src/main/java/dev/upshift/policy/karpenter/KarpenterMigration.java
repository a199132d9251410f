package dev.upshift.policy.karpenter;

import dev.upshift.model.Version;
import dev.upshift.model.controller.Crd;
import dev.upshift.model.controller.NodePool;
import java.util.ArrayList;
import java.util.List;

/** Checks the prerequisites of Karpenter 1.1, which reads only the v1 APIs. */
public final class KarpenterMigration {
    public static final Version FIRST_WITH_V1 = Version.parse("1.0");
    public static final Version FIRST_WITHOUT_BETA = Version.parse("1.1");

    private KarpenterMigration() {}

    /** A sentence for each thing that is left to do. */
    public static List<String> unfinished(List<Crd> crds, List<NodePool> pools) {
        List<String> left = new ArrayList<>();
        for (Crd crd : crds.stream()
                .filter(one -> one.group().startsWith("karpenter."))
                .toList()) {
            if (crd.storedVersions().contains("v1beta1")) {
                left.add(crd.name() + " may still have objects stored as v1beta1.");
            }
            if (crd.convertsByWebhook()) {
                left.add(crd.name() + " still has a conversion webhook.");
            }
        }
        pools.stream()
                .filter(pool -> !pool.namesClassFully())
                .forEach(pool -> left.add("The nodeClassRef of " + pool.ref() + " lacks its group or kind."));
        return left;
    }
}
