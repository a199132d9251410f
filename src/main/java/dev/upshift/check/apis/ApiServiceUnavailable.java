package dev.upshift.check.apis;

import dev.upshift.check.Evidence;
import dev.upshift.check.Hop;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.kube.Trait;
import java.util.stream.Stream;

public final class ApiServiceUnavailable implements Rule {
    private static final String ID = "api-service-unavailable";

    @Override
    public Stream<Finding> beforeHop(Hop hop, Evidence evidence) {
        return evidence.inventory()
                .traits(Trait.Kind.UNAVAILABLE_API_SERVICE)
                .map(trait -> Finding.warning(ID)
                        .about(trait.object())
                        .from(trait.source())
                        .saying(
                                "%s is not available (%s).".formatted(trait.object(), trait.detail()),
                                "Mend the pods behind it, or delete it if they are gone for good."));
    }
}
