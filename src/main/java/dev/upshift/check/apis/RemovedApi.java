package dev.upshift.check.apis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.ApiRemovals;
import dev.upshift.catalog.Conversion;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.kube.ApiUse;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds uses of Kubernetes APIs that are removed or deprecated. */
@AutoService(Explained.class)
public final class RemovedApi extends Rule {

    /** They show only that something once used the API, and nothing that the user does would clear them. */
    private static final Set<Source.Type> WEAK_EVIDENCE =
            Set.of(Source.Type.MANAGED_FIELDS, Source.Type.METRIC, Source.Type.HELM_HOOK);

    public RemovedApi() {
        super(
                Subject.APIS.rule(
                        RuleId.REMOVED_API,
                        "The target Kubernetes version no longer serves this API version, so applying the"
                                + " manifest, upgrading the Helm release or making the call fails. Stored objects are"
                                + " not affected. Evidence from managed fields, Helm hooks or the API server's metric"
                                + " is only a warning, because it can remain after the cause is fixed. An API that"
                                + " the cluster already no longer serves is also only a warning.",
                        "Migrate to the API version that the finding names, before the control plane upgrade."),
                Subject.APIS.rule(
                        RuleId.DEPRECATED_API,
                        "The target Kubernetes version still serves this API version, but a later Kubernetes version removes it.",
                        "Migrate to the replacement API version when convenient."));
    }

    @Override
    public Stream<Finding> beforeUpgrade(ControlPlaneMove move, Evidence evidence) {
        // An API that is already removed is already broken, so it is no reason to block a control plane upgrade.
        return usesIn(evidence)
                .flatMap(use -> judge(use, move.to(), evidence.catalog().apis()).stream())
                .filter(finding -> finding.rule().equals(RuleId.REMOVED_API))
                .map(finding ->
                        requireNonNull(finding.hop()).isAfter(evidence.version()) ? finding : finding.softened());
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest request, Evidence evidence) {
        return usesIn(evidence)
                .flatMap(use -> judge(use, request.to(), evidence.catalog().apis()).stream())
                .filter(finding -> finding.rule().equals(RuleId.DEPRECATED_API)
                        || request.to().equals(evidence.version()))
                .map(Finding::softened);
    }

    public static Optional<Finding> judge(ApiUse use, KubeVersion target, ApiRemovals apis) {
        String kind = use.object().kind();
        return apis.of(use.apiVersion(), kind)
                .filter(removal -> target.isAtLeast(removal.deprecatedIn()))
                .map(removal -> {
                    KubeVersion end = removal.removedIn();
                    boolean gone = target.isAtLeast(end);
                    boolean blocks =
                            gone && !WEAK_EVIDENCE.contains(use.source().type()) && Sighting.isCertain(use.source());
                    RuleId rule = gone ? RuleId.REMOVED_API : RuleId.DEPRECATED_API;
                    Severity severity = blocks ? Severity.BLOCKER : Severity.WARNING;
                    String replacement = apis.replacement(removal, kind, target).orElse(null);
                    String fate = gone ? ", which is removed in " : ", which is deprecated, and will be removed in ";
                    return Sighting.of(rule, severity, use.object(), use.source(), use.apiVersion())
                            .at(end)
                            .removedIn(end.toString(), replacement)
                            .saying(Sighting.using(use) + fate + end + ".", advice(use, replacement, apis));
                });
    }

    private static String advice(ApiUse use, @Nullable String replacement, ApiRemovals apis) {
        String advice = Sighting.advice(use.source(), replacement);
        if (replacement == null || use.source().type() == Source.Type.METRIC) {
            return advice;
        }
        if (use.source().type() == Source.Type.RESOURCE_TYPE) {
            String successor = requireNonNull(
                            apis.terraformTypes().get(use.source().name()))
                    .successor();
            return "Use the resource type %s. Remove the old resource from the state and import the object, or Terraform replaces it."
                    .formatted(successor);
        }
        Conversion conversion = apis.conversion(use.object().kind(), use.apiVersion(), replacement);
        return advice
                + switch (conversion.effort()) {
                    case RENAME -> "";
                    case RENAME_UNLESS_SELECTOR_IS_EMPTY -> " " + conversion.fields();
                    case FIELDS -> " Fields change as well: " + conversion.fields();
                    case UNKNOWN -> " Compare the two versions, since fields may change as well.";
                };
    }

    private static Stream<ApiUse> usesIn(Evidence evidence) {
        ApiRemovals apis = evidence.catalog().apis();
        Stream<ApiUse> calls = evidence.inventory().deprecatedCalls().stream()
                .flatMap(call -> apis.kindOf(requireNonNullElse(call.apiVersion(), ""), call.kind()).stream()
                        .map(kind -> new ObjectRef(call.apiVersion(), kind, null, "*")))
                .map(called -> new ApiUse(called, Source.of(Source.Type.METRIC)));
        return Stream.concat(evidence.inventory().apiUses().stream(), calls);
    }
}
