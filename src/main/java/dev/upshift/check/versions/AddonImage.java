package dev.upshift.check.versions;

import static java.util.stream.Collectors.toCollection;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Version;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.kube.Pod;
import dev.upshift.plan.Goal;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** EKS can report an add-on at a version while its pods run another, as when PRESERVE keeps an edited image. */
@AutoService(Explained.class)
public final class AddonImage extends Rule {

    public AddonImage() {
        super(Subject.ADDONS.rule(
                RuleId.ADDON_IMAGE,
                "EKS reports one version while the pods run another, for example because the image was set manually.",
                "Remove the image override."));
    }

    @Override
    public Stream<Finding> afterwards(List<Goal> goals, Evidence evidence) {
        return evidence.snapshot().eks().addons().stream().flatMap(addon -> judge(addon, evidence).stream());
    }

    private static Optional<Finding> judge(Addon addon, Evidence evidence) {
        Optional<DefaultAddon> known = DefaultAddon.named(addon.name());
        List<Pod> pods = known.map(found -> evidence.podsOf(found.workload()))
                .orElse(evidence.snapshot().kubernetes().pods());
        String shortName = evidence.catalog().imageOf(addon.name()).orElse("");
        SortedSet<Version> running = pods.stream()
                .filter(Pod::isActive)
                .flatMap(pod -> pod.spec().images().stream())
                .filter(image -> image.reference().contains(shortName)
                        && image.shortName().equals(shortName))
                .flatMap(image -> image.version().stream())
                .collect(toCollection(TreeSet::new));
        List<Version> others = running.stream()
                .filter(version -> version.compareRelease(addon.version()) != 0)
                .toList();
        // Other add-ons' pods are known by their image alone, which a second copy of the user's may share.
        if (others.isEmpty() || (known.isEmpty() && others.size() < running.size())) {
            return Optional.empty();
        }
        return Optional.of(Finding.blocker(RuleId.ADDON_IMAGE)
                .about(addon.ref())
                .mayPass()
                .saying(
                        "Add-on %s is at %s, but its pods run %s."
                                .formatted(addon.name(), addon.version(), Words.some(others)),
                        "If its rollout has finished, the image was set manually: remove that edit."));
    }
}
