package dev.upshift.plan.validate;

import static dev.upshift.plan.validate.Consequences.versionOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.Target;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Goal;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.StageId;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryChange;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a plan by hand. Each step needs the one before it, unless it is put {@linkplain #beside beside} it. */
final class PlanSketch {
    static final AmiType AL2023 = new AmiType("AL2023_x86_64_STANDARD");

    private final KubeVersion from;
    private final List<Origin.Group> groups = new ArrayList<>();
    private final List<Origin.Kubelets> kubelets = new ArrayList<>();
    private final List<Origin.InstalledAddon> addons = new ArrayList<>();
    private final List<AddonVersion> builds = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();
    private final List<TemporaryChange> brackets = new ArrayList<>();
    private final List<Consent> consents = new ArrayList<>();
    private final Map<Object, Goal> goals = new LinkedHashMap<>();
    private final List<StepId> latest = new ArrayList<>();
    private Plan.Operation operation = Plan.Operation.UPGRADE;
    private @Nullable Strategy strategy;
    private KubeVersion to;
    private int stage = 1;

    private PlanSketch(KubeVersion from) {
        this.from = from;
        this.to = from;
    }

    static PlanSketch from(String version) {
        return new PlanSketch(kube(version));
    }

    static KubeVersion kube(String version) {
        return KubeVersion.parse(version);
    }

    static Action hop(String version) {
        return new Action.UpgradeControlPlane(kube(version), false);
    }

    static Action roll(String group, String version) {
        return roll(group, version, new NodeImage.EksRelease(null, null));
    }

    static Action roll(String group, String version, NodeImage image) {
        return new Action.RollNodegroup(group, kube(version), image, false);
    }

    static Action update(String addon, String version) {
        return new Action.UpdateAddon(addon, Version.parse(version), List.of());
    }

    static Action handoff(NodeSet nodes, String version) {
        return new Action.Handoff(Owner.OPERATOR, new Goal.KubeletsAt(nodes, kube(version)), List.of());
    }

    PlanSketch group(String name, String version) {
        return group(name, version, AL2023, null);
    }

    PlanSketch group(String name, String version, AmiType type, Nodegroup.@Nullable Template template) {
        groups.add(new Origin.Group(name, kube(version), type, 1, 4, 6, UpdateConfig.EKS_DEFAULT, template));
        return nodes(NodeSet.nodegroup(name), version);
    }

    PlanSketch nodes(NodeSet nodes, String version, Origin.Hazard... hazards) {
        kubelets.add(new Origin.Kubelets(nodes, kube(version), kube(version), List.of(hazards)));
        return this;
    }

    PlanSketch addon(String name, String version) {
        addons.add(new Origin.InstalledAddon(name, Version.parse(version), true));
        return this;
    }

    PlanSketch selfManaged(String name, @Nullable String version) {
        addons.add(new Origin.InstalledAddon(name, version == null ? null : Version.parse(version), false));
        return this;
    }

    /** A build for every cluster version from the first to the last. */
    PlanSketch offer(String addon, String version, String first, String last) {
        List<KubeVersion> fits = kube(first).previous().upgradesTo(kube(last));
        builds.add(new AddonVersion(addon, Version.parse(version), fits, List.of(), false));
        return this;
    }

    PlanSketch consent(Consent.Kind kind, String name) {
        consents.add(new Consent(kind, name));
        return this;
    }

    PlanSketch bracket(String open, String body, String close) {
        brackets.add(new TemporaryChange(new StepId(open), List.of(new StepId(body)), new StepId(close)));
        return this;
    }

    PlanSketch addonsOnly() {
        operation = Plan.Operation.ADDONS;
        return this;
    }

    PlanSketch as(Plan.Operation other) {
        operation = other;
        return this;
    }

    PlanSketch offline() {
        strategy = Strategy.OFFLINE;
        return this;
    }

    PlanSketch claimingToEndAt(String version) {
        to = kube(version);
        return this;
    }

    PlanSketch then(String id, Action action) {
        List<StepId> needs = List.copyOf(latest);
        latest.clear();
        return add(id, needs, action);
    }

    /** Free to run at the same time as the step before. */
    PlanSketch beside(String id, Action action) {
        return add(id, steps.get(steps.size() - 1).needs(), action);
    }

    PlanSketch needing(String id, Action action, String... needs) {
        return add(id, Stream.of(needs).map(StepId::new).toList(), action);
    }

    /** Verifies what the steps so far have asked for, and begins the next stage. */
    PlanSketch verify() {
        then("verify-" + stage, new Action.Verify(List.copyOf(goals.values())));
        return nextStage();
    }

    PlanSketch nextStage() {
        stage++;
        return this;
    }

    private PlanSketch add(String id, List<StepId> needs, Action action) {
        Step step = new Step(
                new StepId(id), new StageId("s" + stage), needs, "why", null, Duration.ZERO, null, action, Map.of());
        steps.add(step);
        latest.add(step.id());
        versionOf(step).ifPresent(this::expect);
        return this;
    }

    private void expect(Goal goal) {
        if (goal instanceof Goal.ControlPlaneAt hop) {
            to = hop.version();
            goals.put(Goal.ControlPlaneAt.class, goal);
        } else if (goal instanceof Goal.KubeletsAt move) {
            goals.put(move.nodes(), goal);
        } else if (goal instanceof Goal.AddonAt addon) {
            goals.put(addon.name(), goal);
        }
    }

    Plan plan() {
        String arn = "arn:aws:eks:us-west-2:111122223333:cluster/shop";
        Origin origin = new Origin(
                "shop", arn, Instant.EPOCH, Instant.EPOCH, from, groups, List.of(), kubelets, addons, builds, null);
        return new Plan(
                operation,
                new Target.SandboxDir("/sandbox"),
                to,
                strategy,
                steps,
                brackets,
                consents,
                List.of(),
                List.of(),
                List.of(),
                RunSettings.DEFAULTS,
                origin,
                Baseline.EMPTY);
    }

    void isValid() {
        assertThat(PlanValidator.violations(plan())).isEmpty();
    }

    /** The step is {@code null} for a fault of the whole plan. */
    void breaks(Violation.Invariant invariant, @Nullable String step, String words) {
        assertThat(PlanValidator.violations(plan())).anySatisfy(violation -> {
            assertThat(violation.invariant()).isEqualTo(invariant);
            assertThat(violation.step()).isEqualTo(step == null ? null : new StepId(step));
            assertThat(violation.message()).contains(words);
        });
    }
}
