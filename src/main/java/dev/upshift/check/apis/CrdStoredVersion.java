package dev.upshift.check.apis;

import dev.upshift.check.Evidence;
import dev.upshift.check.Outlook;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.kube.Trait;
import java.util.stream.Stream;

public final class CrdStoredVersion implements Rule {
    private static final String ID = "crd-stored-version";

    @Override
    public Stream<Finding> beforePlanning(Outlook outlook, Evidence evidence) {
        return evidence.inventory()
                .traits(Trait.Kind.STALE_STORED_VERSION)
                .map(
                        trait -> Finding.warning(ID)
                                .about(trait.object())
                                .from(trait.source())
                                .keyedBy(trait.detail())
                                .saying(
                                        "%s may still have objects stored as %s, which is no longer its storage version."
                                                .formatted(trait.object(), trait.detail()),
                                        "Rewrite its objects, then take the version out of status.storedVersions. Until then, no CRD without it can be applied."));
    }
}
