package dev.upshift.check.apis;

import static java.util.Objects.requireNonNullElse;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.ApiRemovals;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.kube.ApiUse;
import java.util.Optional;

/** Finds references and patch targets that name an API version which the target no longer serves. Only files show them. */
@AutoService(Explained.class)
public final class StaleReference extends Rule {
    public StaleReference() {
        super(Subject.APIS.rule(
                RuleId.STALE_API_REFERENCE,
                "A reference, a value or a patch's target names an API version that the target no longer serves. Nothing rejects it: kustomize skips the patch, and a controller may fail to find the object. It is a blocker for an autoscaler whose target has left its API group, because that autoscaler never scales.",
                "Name the API version that the object has now."));
    }

    public static boolean covers(ApiUse use) {
        return use.source().type() == Source.Type.REFERENCE || use.source().type() == Source.Type.PATCH_TARGET;
    }

    public static Optional<Finding> judge(ApiUse use, KubeVersion target, ApiRemovals apis) {
        String kind = use.object().kind();
        return apis.ofKindOrLast(use.apiVersion(), kind)
                .filter(removal -> target.isAtLeast(removal.removedIn()))
                .map(removal -> {
                    String replacement = kind.isEmpty()
                            ? null
                            : apis.replacement(removal, kind, target).orElse(null);
                    boolean neverScales = isScaleTarget(use)
                            && replacement != null
                            && !groupOf(replacement).equals(groupOf(use.apiVersion()));
                    String change = replacement == null ? "an API version that " + target + " serves" : replacement;
                    return Sighting.of(
                                    RuleId.STALE_API_REFERENCE,
                                    neverScales ? Severity.BLOCKER : Severity.WARNING,
                                    requireNonNullElse(use.holder(), use.object()),
                                    use.source(),
                                    use.apiVersion() + " " + use.object())
                            .at(removal.removedIn())
                            .removedIn(removal.removedIn().toString(), replacement)
                            .saying(
                                    Sighting.using(use) + ", which is removed in " + removal.removedIn() + ".",
                                    effect(use, neverScales) + "Name " + change + " there.");
                });
    }

    private static String effect(ApiUse use, boolean neverScales) {
        if (use.source().type() == Source.Type.PATCH_TARGET) {
            return "Once the object has a newer version, the patch is skipped without an error. ";
        }
        return neverScales ? "The autoscaler cannot find its target in that API group, so it never scales. " : "";
    }

    /** The autoscaler looks its target up by group and kind, so an old version of the right group does no harm. */
    private static boolean isScaleTarget(ApiUse use) {
        ObjectRef holder = use.holder();
        return "spec.scaleTargetRef".equals(use.source().name())
                && holder != null
                && (holder.is(ObjectKind.HORIZONTAL_POD_AUTOSCALER)
                        || holder.kind().startsWith("kubernetes_horizontal_pod_autoscaler"));
    }

    private static String groupOf(String apiVersion) {
        return apiVersion.substring(0, apiVersion.indexOf('/') + 1);
    }
}
