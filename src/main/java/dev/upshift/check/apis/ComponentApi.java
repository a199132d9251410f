package dev.upshift.check.apis;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Components;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Version;
import dev.upshift.model.kube.ApiUse;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds old APIs of components such as Karpenter, which a component release removes, not a Kubernetes upgrade. */
@AutoService(Explained.class)
public final class ComponentApi extends Rule {

    public ComponentApi() {
        super(Subject.APIS.rule(
                RuleId.COMPONENT_API,
                "Karpenter, cert-manager and External Secrets remove old API versions in their own"
                        + " releases. In a scan, this is a blocker if no Karpenter release that supports the target"
                        + " version serves the API version.",
                "Follow the component's migration guide before you upgrade it past that release."));
    }

    /** In a cluster, {@code component-version} says whether the release that serves it has to go. */
    @Override
    public Stream<Finding> beforePlanning(CheckRequest request, Evidence evidence) {
        return evidence.inventory().apiUses().stream()
                .flatMap(use -> judge(use, request.to(), evidence.catalog().components()).stream())
                .map(Finding::softened);
    }

    public static Optional<Finding> judge(ApiUse use, KubeVersion target, Components components) {
        return components
                .withOldApi(use.apiVersion())
                .flatMap(component -> Optional.ofNullable(component.oldApis().get(use.apiVersion()))
                        .filter(old -> old.covers(use.object().kind()))
                        .map(old -> judge(use, target, component, old)));
    }

    private static Finding judge(
            ApiUse use, KubeVersion target, Components.Component component, Components.OldApi old) {
        List<Version> fitting = component.releasesFor(target);
        boolean unservable = component.strict()
                && !fitting.isEmpty()
                && fitting.get(0).isAtLeast(old.removedIn())
                && isPastOldest(component, target);
        String needs = unservable ? " Kubernetes %s needs %s or later.".formatted(target, fitting.get(0)) : "";
        Severity severity = unservable && Sighting.isCertain(use.source()) ? Severity.BLOCKER : Severity.WARNING;
        return Sighting.of(RuleId.COMPONENT_API, severity, use.object(), use.source(), use.apiVersion())
                .removedIn(old.removedIn().toString(), old.replacement())
                .saying(
                        "%s, which %s stops serving in its release %s.%s"
                                .formatted(Sighting.using(use), component.title(), old.removedIn(), needs),
                        "Follow %s's migration guide to %s before that release."
                                .formatted(component.title(), old.next()));
    }

    /** Otherwise a release older than any in the catalog may support the target too. */
    private static boolean isPastOldest(Components.Component component, KubeVersion target) {
        return component
                .rangeOf(Collections.min(component.releases().keySet()))
                .filter(oldest -> !oldest.holds(target))
                .isPresent();
    }
}
