package dev.upshift.check.apis;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.BreakingChanges;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.kube.FeatureUsage;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.model.snapshot.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reports the breaking changes that the catalog lists. Each has a rule id named after the trait that detects it. */
@AutoService(Explained.class)
public final class BreakingChange implements Rule {

    /** The rule book takes them from the catalog, which a user can add to. */
    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of();
    }

    @Override
    public Stream<Finding> beforeHop(ControlPlaneMove hop, Evidence evidence) {
        BreakingChanges changes = evidence.catalog().breakingChanges();
        return traitsIn(evidence)
                .flatMap(trait -> changes.of(trait.kind()).stream()
                        .filter(change -> change.from() == null || change.from().equals(hop.to()))
                        .map(change -> judge(trait, change)));
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest outlook, Evidence evidence) {
        BreakingChanges changes = evidence.catalog().breakingChanges();
        return traitsIn(evidence)
                .flatMap(trait -> changes.of(trait.kind()).stream()
                        .filter(change -> change.standing() && change.appliesAt(evidence.version()))
                        .map(change -> judge(trait, change).softened()));
    }

    public static Optional<Finding> judge(FeatureUsage trait, KubeVersion target, BreakingChanges changes) {
        return changes.of(trait.kind())
                .filter(change -> change.appliesAt(target))
                .map(change -> judge(trait, change));
    }

    private static Finding judge(FeatureUsage trait, BreakingChanges.Change change) {
        boolean stored = trait.source().type() == Source.Type.OBJECTS;
        Severity severity = stored ? requireNonNullElse(change.stored(), change.severity()) : change.severity();
        String detail = trait.detail().isEmpty() ? "" : " (" + trait.detail() + ")";
        return Sighting.of(Names.of(trait.kind()), severity, trait.object(), trait.source(), trait.detail())
                .at(change.from())
                .saying(
                        Sighting.subject(trait.object(), trait.source()) + " " + change.what() + detail + ".",
                        change.why() + " " + change.fix());
    }

    /** What a release has stored is in the cluster too, so only what the cluster would not show counts from there. */
    private static Stream<FeatureUsage> traitsIn(Evidence evidence) {
        List<FeatureUsage> listed = evidence.inventory().traits();
        Set<String> live = listed.stream()
                .filter(trait -> trait.source().type() == Source.Type.OBJECTS)
                .map(BreakingChange::key)
                .collect(toSet());
        return Stream.of(
                        listed.stream()
                                .filter(trait ->
                                        trait.source().type() == Source.Type.OBJECTS || !live.contains(key(trait))),
                        ofRunningSoftware(evidence),
                        ofLoosePods(evidence))
                .flatMap(Function.identity());
    }

    private static Stream<FeatureUsage> ofRunningSoftware(Evidence evidence) {
        Snapshot.Kubernetes objects = evidence.snapshot().kubernetes();
        Stream<FeatureUsage> ipvs = objects.install(DefaultAddon.KUBE_PROXY).stream()
                .filter(proxy -> proxy.setting("mode")
                        .filter(mode -> mode.asString("").equals("ipvs"))
                        .isPresent())
                .map(proxy -> live(FeatureUsage.Kind.IPVS_MODE, proxy.addon().workload()));
        boolean classSeen = evidence.inventory()
                .traits(FeatureUsage.Kind.INGRESS_NGINX_RETIRED)
                .findAny()
                .isPresent();
        Stream<FeatureUsage> nginx = objects.workloads().stream()
                .filter(workload -> !classSeen
                        && workload.template().images().stream()
                                .anyMatch(image -> image.repository().contains("ingress-nginx/controller")))
                .map(workload -> live(FeatureUsage.Kind.INGRESS_NGINX_RETIRED, workload.ref()));
        return Stream.concat(ipvs, nginx);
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

    private static String key(FeatureUsage trait) {
        return trait.kind() + " " + trait.object() + " " + trait.detail();
    }
}
