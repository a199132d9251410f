package dev.upshift.check.components;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Version;
import dev.upshift.policy.controller.ComponentAdvice;
import dev.upshift.policy.controller.InstalledComponent;
import dev.upshift.policy.controller.ReleaseChoice;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the components whose releases do not support a Kubernetes version in the upgrade path. */
@AutoService(Explained.class)
public final class ComponentVersion extends Rule {
    public ComponentVersion() {
        super(
                // Without a plan, components are checked once, for the whole upgrade path.
                waivedIn(Situation.UNPLANNED),
                Subject.VERSIONS.rule(
                        RuleId.COMPONENT_VERSION,
                        "The component's release does not support one of the Kubernetes versions in the"
                                + " upgrade path. Most supported ranges only list the versions that the project"
                                + " tests, so this is usually a warning. It is a blocker for a component that is"
                                + " known to break, such as Karpenter or Strimzi.",
                        "Install the releases that the finding names, in that order. If you configure"
                                + " 'components' in the settings, a plan includes those upgrades."),
                Subject.VERSIONS.rule(
                        RuleId.COMPONENT_UNKNOWN,
                        "The catalog has no data on this release, or lists no release for the target"
                                + " version. The component may still be compatible.",
                        "Check the supported versions in the component's documentation. You can add them with --catalog."));
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest request, Evidence evidence) {
        ReleaseChoice.requireKnownNames(request.settings(), evidence.catalog());
        return InstalledComponent.allIn(evidence.snapshot(), evidence.catalog()).stream()
                .map(installed -> new ReleaseChoice(
                        installed, evidence.catalog(), request.settings(), evidence.today(), request.to(), null))
                .flatMap(choice -> new ComponentAdvice(choice, evidence.snapshot()).findings().stream());
    }

    /** Only blockers: a plan lists the warnings itself, because they depend on its target and its settings. */
    @Override
    public Stream<Finding> beforeUpgrade(ControlPlaneMove move, Evidence evidence) {
        Map<String, Version> planned = move.projected().components();
        return InstalledComponent.allIn(evidence.snapshot(), evidence.catalog()).stream()
                .flatMap(installed -> Stream.of(installed.version(), planned.get(installed.id()))
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .flatMap(version -> ComponentAdvice.blocker(installed, version, evidence.version(), move.to()))
                        .stream());
    }
}
