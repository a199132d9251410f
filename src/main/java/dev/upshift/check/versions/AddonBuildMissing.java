package dev.upshift.check.versions;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.Outlook;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Source;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonBuild;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A plan moves each add-on at the right hop, so only one that has nowhere to go blocks. */
@AutoService(Explained.class)
public final class AddonBuildMissing implements Rule {
    private static final String NO_BUILD = "no-addon-build";
    private static final String BEHIND = "addon-update-needed";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.ADDONS.rule(
                        NO_BUILD,
                        "EKS offers no build of the add-on for a version on the way.",
                        "Wait for one, stop before that hop, or remove the add-on."),
                Subject.ADDONS.rule(
                        BEHIND,
                        "The installed build does not fit a version on the way.",
                        "Nothing. A plan updates it in time."));
    }

    @Override
    public Stream<Finding> beforePlanning(Outlook outlook, Evidence evidence) {
        return evidence.snapshot().eks().addons().stream()
                .flatMap(addon -> judge(addon, outlook.to(), evidence).stream());
    }

    private static Optional<Finding> judge(Addon addon, KubeVersion target, Evidence evidence) {
        Source source = Source.of(Source.Type.ADDON_BUILDS, addon.name());
        if (evidence.snapshot().unread().stream()
                .anyMatch(unread -> unread.source().equals(source))) {
            return Optional.empty();
        }
        List<AddonBuild> builds = evidence.snapshot().offerings().buildsOf(addon.name()).stream()
                .filter(build -> build.version().isAtLeast(addon.version()))
                .toList();
        List<KubeVersion> hops = evidence.version().hopsTo(target);
        return hops.stream()
                .filter(hop -> builds.stream().noneMatch(build -> build.fits(hop)))
                .findFirst()
                .map(hop -> Finding.blocker(NO_BUILD)
                        .about(addon.ref())
                        .at(hop)
                        .from(source)
                        .saying(
                                "EKS offers no build of add-on %s for %s, from %s up."
                                        .formatted(addon.name(), hop, addon.version()),
                                "Wait for its maker to publish one, stop before that hop, or remove the add-on."))
                .or(() -> hops.stream()
                        .filter(hop -> builds.stream()
                                .noneMatch(build -> build.version().equals(addon.version()) && build.fits(hop)))
                        .findFirst()
                        .map(hop -> Finding.info(BEHIND)
                                .about(addon.ref())
                                .at(hop)
                                .from(source)
                                .saying(
                                        "Add-on %s is at %s, which does not fit %s."
                                                .formatted(addon.name(), addon.version(), hop),
                                        "Nothing: a plan updates it in time.")));
    }
}
