package dev.upshift.check.components;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.policy.controller.ComponentAdvice;
import dev.upshift.policy.controller.InstalledComponent;
import dev.upshift.policy.controller.ReleaseChoice;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the components whose releases do not support a Kubernetes version in the upgrade path. */
@AutoService(Explained.class)
public final class ComponentVersion implements Rule {
    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.VERSIONS.rule(
                        ComponentAdvice.TOO_OLD,
                        "The component's release does not support one of the Kubernetes versions in the"
                                + " upgrade path. Most supported ranges only list the versions that the project"
                                + " tests, so this is usually a warning. It is a blocker for a component that is"
                                + " known to break, such as Karpenter or Strimzi.",
                        "Install the releases that the finding names, in that order. If you configure"
                                + " 'components' in the settings, a plan includes those upgrades."),
                Subject.VERSIONS.rule(
                        ComponentAdvice.UNKNOWN,
                        "The catalog has no data on this release, or lists no release for the target"
                                + " version. The component may still be compatible.",
                        "Check the supported versions in the component's documentation. You can add them with --catalog."));
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest outlook, Evidence evidence) {
        ReleaseChoice.requireKnownNames(outlook.settings(), evidence.catalog());
        return InstalledComponent.allIn(evidence.snapshot(), evidence.catalog()).stream()
                .map(installed -> new ReleaseChoice(
                        installed, evidence.catalog(), outlook.settings(), evidence.today(), outlook.to(), null))
                .flatMap(choice -> new ComponentAdvice(choice, evidence.snapshot()).findings().stream());
    }

    /** Only blockers: a plan lists the warnings itself, because they depend on its target and its settings. */
    @Override
    public Stream<Finding> beforeHop(ControlPlaneMove hop, Evidence evidence) {
        return InstalledComponent.allIn(evidence.snapshot(), evidence.catalog()).stream()
                .flatMap(installed -> Stream.of(
                        installed.version(), hop.provisions().components().get(installed.id()))
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .flatMap(version -> ComponentAdvice.blocker(installed, version, evidence.version(), hop.to()))
                        .stream());
    }
}
