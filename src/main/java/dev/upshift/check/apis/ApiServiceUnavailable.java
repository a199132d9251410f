package dev.upshift.check.apis;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.kube.FeatureUsage;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class ApiServiceUnavailable extends Rule {

    public ApiServiceUnavailable() {
        super(
                waivedIn(Situation.NO_NODES),
                Subject.APIS.rule(
                        RuleId.API_SERVICE_UNAVAILABLE,
                        "An unavailable aggregated API breaks API discovery, which in turn breaks Helm, garbage"
                                + " collection and the deletion of namespaces.",
                        "Fix the pods that serve the API, or delete the APIService."));
    }

    @Override
    public Stream<Finding> beforeUpgrade(ControlPlaneMove move, Evidence evidence) {
        return evidence.inventory()
                .traits(FeatureUsage.Kind.UNAVAILABLE_API_SERVICE)
                .map(
                        usage -> Finding.warning(RuleId.API_SERVICE_UNAVAILABLE)
                                .about(usage.object())
                                .from(usage.source())
                                .saying(
                                        "%s is not available (%s).".formatted(usage.object(), usage.detail()),
                                        "Fix the pods that serve the API. If they were removed permanently, delete the APIService."));
    }
}
