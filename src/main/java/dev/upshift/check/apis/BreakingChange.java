package dev.upshift.check.apis;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.BreakingChanges;
import dev.upshift.catalog.Explained;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.kube.FeatureUsage;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.model.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Reports the breaking changes that the catalog lists. Each has a rule id named after the feature that it concerns, and
 * the rule book takes its explanation from the catalog, which a user can add to.
 */
@AutoService(Explained.class)
public final class BreakingChange extends Rule {

    @Override
    public Stream<Finding> beforeUpgrade(ControlPlaneMove move, Evidence evidence) {
        BreakingChanges changes = evidence.catalog().breakingChanges();
        return usagesIn(evidence)
                .flatMap(usage -> changes.of(usage.kind()).stream()
                        .filter(change -> change.from() == null || change.from().equals(move.to()))
                        .map(change -> judge(usage, change)));
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest request, Evidence evidence) {
        BreakingChanges changes = evidence.catalog().breakingChanges();
        return usagesIn(evidence)
                .flatMap(usage -> changes.of(usage.kind()).stream()
                        .filter(change -> change.standing() && change.appliesAt(evidence.version()))
                        .map(change -> judge(usage, change).softened()));
    }

    public static Optional<Finding> judge(FeatureUsage usage, KubeVersion target, BreakingChanges changes) {
        return changes.of(usage.kind())
                .filter(change -> change.appliesAt(target))
                .map(change -> judge(usage, change));
    }

    private static Finding judge(FeatureUsage usage, BreakingChanges.Change change) {
        boolean stored = usage.source().type() == Source.Type.OBJECTS;
        Severity severity = stored ? requireNonNullElse(change.stored(), change.severity()) : change.severity();
        String detail = usage.detail().isEmpty() ? "" : " (" + usage.detail() + ")";
        return Sighting.of(new RuleId(Names.of(usage.kind())), severity, usage.object(), usage.source(), usage.detail())
                .at(change.from())
                .saying(
                        Sighting.subject(usage.object(), usage.source()) + " " + change.what() + detail + ".",
                        change.why() + " " + change.fix());
    }

    /** What a release has stored is in the cluster too, so only what the cluster would not show counts from there. */
    private static Stream<FeatureUsage> usagesIn(Evidence evidence) {
        List<FeatureUsage> listed = evidence.inventory().traits();
        Set<String> live = listed.stream()
                .filter(usage -> usage.source().type() == Source.Type.OBJECTS)
                .map(BreakingChange::key)
                .collect(toSet());
        Stream<FeatureUsage> distinct = listed.stream()
                .filter(usage -> usage.source().type() == Source.Type.OBJECTS || !live.contains(key(usage)));
        return Stream.of(distinct, ofRunningSoftware(evidence), ofLoosePods(evidence))
                .flatMap(Function.identity());
    }

    private static Stream<FeatureUsage> ofRunningSoftware(Evidence evidence) {
        Snapshot.Kubernetes objects = evidence.snapshot().kubernetes();
        List<FeatureUsage> found = new ArrayList<>();
        objects.install(DefaultAddon.KUBE_PROXY)
                .flatMap(proxy -> proxy.setting("mode"))
                .filter(mode -> mode.asString("").equals("ipvs"))
                .ifPresent(mode -> found.add(live(FeatureUsage.Kind.IPVS_MODE, DefaultAddon.KUBE_PROXY.workload())));
        FeatureUsage.Kind nginx = FeatureUsage.Kind.INGRESS_NGINX_RETIRED;
        if (evidence.inventory().traits(nginx).findAny().isEmpty()) {
            objects.workloads().stream()
                    .filter(workload -> workload.template().images().stream()
                            .anyMatch(image -> image.repository().contains("ingress-nginx/controller")))
                    .forEach(workload -> found.add(live(nginx, workload.ref())));
        }
        return found.stream();
    }

    /** The inventory has the templates of workloads, but not bare pods or those of operators. */
    private static Stream<FeatureUsage> ofLoosePods(Evidence evidence) {
        return Baseline.loosePods(evidence.snapshot().kubernetes()).entrySet().stream()
                .filter(owned ->
                        owned.getValue().stream().anyMatch(pod -> pod.spec().has(PodSpec.Mark.GIT_REPO_VOLUME)))
                .map(owned -> live(FeatureUsage.Kind.GIT_REPO_VOLUME, owned.getKey()));
    }

    private static FeatureUsage live(FeatureUsage.Kind kind, ObjectRef object) {
        return new FeatureUsage(kind, object, Source.of(Source.Type.OBJECTS), "");
    }

    private static String key(FeatureUsage usage) {
        return usage.kind() + " " + usage.object() + " " + usage.detail();
    }
}
