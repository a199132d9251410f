package dev.upshift.check.apis;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Finding;
import dev.upshift.model.kube.FeatureUsage;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

@AutoService(Explained.class)
public final class ApiServiceUnavailable implements Rule {
    private static final String ID = "api-service-unavailable";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.APIS.rule(
                ID,
                "An unavailable aggregated API breaks API discovery, which in turn breaks Helm, garbage"
                        + " collection and the deletion of namespaces.",
                "Fix the pods that serve the API, or delete the APIService."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.HOP_WITHOUT_NODES);
    }

    @Override
    public Stream<Finding> beforeHop(ControlPlaneMove hop, Evidence evidence) {
        return evidence.inventory()
                .traits(FeatureUsage.Kind.UNAVAILABLE_API_SERVICE)
                .map(
                        trait -> Finding.warning(ID)
                                .about(trait.object())
                                .from(trait.source())
                                .saying(
                                        "%s is not available (%s).".formatted(trait.object(), trait.detail()),
                                        "Fix the pods that serve the API. If they were removed permanently, delete the APIService."));
    }
}
