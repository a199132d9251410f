package dev.upshift.check.apis;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.kube.FeatureUsage;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class CrdStoredVersion extends Rule {

    public CrdStoredVersion() {
        super(Subject.APIS.rule(
                RuleId.CRD_STORED_VERSION,
                "Objects may still be stored in an old version, and the API server rejects a CRD update that removes that version.",
                "Rewrite the objects, then remove the version from the CRD's status.storedVersions."));
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest request, Evidence evidence) {
        return evidence.inventory()
                .traits(FeatureUsage.Kind.STALE_STORED_VERSION)
                .map(
                        usage -> Finding.warning(RuleId.CRD_STORED_VERSION)
                                .about(usage.object())
                                .from(usage.source())
                                .keyedBy(usage.detail())
                                .saying(
                                        "%s may still have objects stored as %s, which is no longer its storage version."
                                                .formatted(usage.object(), usage.detail()),
                                        "Rewrite its objects, then remove the version from status.storedVersions. Until then, the API server rejects a CRD that lacks this version."));
    }
}
