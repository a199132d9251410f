package dev.upshift.check.health;

import static java.util.stream.Collectors.toMap;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.plan.Goal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds load balancers whose address has changed. DNS records and allow lists point at these addresses. */
@AutoService(Explained.class)
public final class LoadBalancerChanged extends Rule {

    public LoadBalancerChanged() {
        super(Subject.HEALTH.rule(
                RuleId.LOAD_BALANCER_CHANGED,
                "A load balancer's address has changed, but DNS records and allow lists may still point to the old address.",
                "Check the load balancer controller, and every record that names the address."));
    }

    @Override
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        if (!evidence.snapshot().wasRead(Source.Type.LOAD_BALANCERS)) {
            return Stream.empty();
        }
        Map<ObjectRef, List<String>> present = evidence.snapshot().kubernetes().loadBalancers().stream()
                .collect(toMap(LoadBalancer::object, LoadBalancer::addresses));
        return evidence.baseline().stream()
                .flatMap(baseline -> baseline.loadBalancers().stream())
                .filter(before -> !before.addresses().equals(present.get(before.object())))
                .map(before -> judge(before, present.get(before.object())));
    }

    private static Finding judge(LoadBalancer before, @Nullable List<String> now) {
        String had = String.join(", ", before.addresses());
        if (now == null) {
            return Finding.warning(RuleId.LOAD_BALANCER_CHANGED)
                    .about(before.object())
                    .saying(before.object() + ", which was at " + had + ", is gone.", "Check that this was intended.");
        }
        Finding.Builder finding = Finding.blocker(RuleId.LOAD_BALANCER_CHANGED).about(before.object());
        if (now.isEmpty()) {
            finding.mayPass();
        }
        return finding.saying(
                "%s was at %s, and now has %s."
                        .formatted(before.object(), had, now.isEmpty() ? "no address" : String.join(", ", now)),
                "Check the load balancer controller, and every DNS record that names the old address.");
    }
}
