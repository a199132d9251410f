package dev.upshift.check.apis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.ApiRemovals;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.kube.ApiUse;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds uses of Kubernetes APIs that are removed or deprecated. */
@AutoService(Explained.class)
public final class RemovedApi implements Rule {
    private static final String REMOVED = "removed-api";
    private static final String DEPRECATED = "deprecated-api";

    /** They show only that something once used the API, and nothing that the user does would clear them. */
    private static final Set<Source.Type> HEARSAY =
            Set.of(Source.Type.MANAGED_FIELDS, Source.Type.METRIC, Source.Type.HELM_HOOK);

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.APIS.rule(
                        REMOVED,
                        "The target Kubernetes version no longer serves this API version, so applying the"
                                + " manifest, upgrading the Helm release or making the call fails. Stored objects are"
                                + " not affected. Evidence from managed fields, Helm hooks or the API server's metric"
                                + " is only a warning, because it can remain after the cause is fixed. An API that"
                                + " the cluster already no longer serves is also only a warning.",
                        "Migrate to the API version that the finding names, before the control plane upgrade."),
                Subject.APIS.rule(
                        DEPRECATED,
                        "The target Kubernetes version still serves this API version, but a later Kubernetes version removes it.",
                        "Migrate to the replacement API version when convenient."));
    }

    @Override
    public Stream<Finding> beforeHop(ControlPlaneMove hop, Evidence evidence) {
        // An API that is already removed is already broken, so it is no reason to block a control plane upgrade.
        return usesIn(evidence)
                .flatMap(use -> judge(use, hop.to(), evidence.catalog().apis()).stream())
                .filter(finding -> finding.rule().equals(REMOVED))
                .map(finding ->
                        requireNonNull(finding.hop()).isAfter(evidence.version()) ? finding : finding.softened());
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest outlook, Evidence evidence) {
        return usesIn(evidence)
                .flatMap(use -> judge(use, outlook.to(), evidence.catalog().apis()).stream())
                .filter(finding ->
                        finding.rule().equals(DEPRECATED) || outlook.to().equals(evidence.version()))
                .map(Finding::softened);
    }

    public static Optional<Finding> judge(ApiUse use, KubeVersion target, ApiRemovals apis) {
        String kind = use.object().kind();
        return apis.of(use.apiVersion(), kind)
                .filter(removal -> target.isAtLeast(removal.deprecatedIn()))
                .map(removal -> {
                    boolean gone = target.isAtLeast(removal.removedIn());
                    Severity severity =
                            gone && !HEARSAY.contains(use.source().type()) ? Severity.BLOCKER : Severity.WARNING;
                    String replacement = apis.replacement(removal, kind, target).orElse(null);
                    String fate = gone ? ", which is removed in " : ", which is deprecated, and will be removed in ";
                    return Sighting.of(
                                    gone ? REMOVED : DEPRECATED, severity, use.object(), use.source(), use.apiVersion())
                            .at(removal.removedIn())
                            .removedIn(removal.removedIn().toString(), replacement)
                            .saying(
                                    Sighting.using(use) + fate + removal.removedIn() + ".",
                                    Sighting.advice(use.source(), replacement));
                });
    }

    private static Stream<ApiUse> usesIn(Evidence evidence) {
        Stream<ApiUse> calls = evidence.inventory().deprecatedCalls().stream()
                .flatMap(call ->
                        evidence
                                .catalog()
                                .apis()
                                .kindOf(requireNonNullElse(call.apiVersion(), ""), call.kind())
                                .stream()
                                .map(kind -> new ApiUse(
                                        new ObjectRef(call.apiVersion(), kind, null, "*"),
                                        Source.of(Source.Type.METRIC))));
        return Stream.concat(evidence.inventory().apiUses().stream(), calls);
    }
}
