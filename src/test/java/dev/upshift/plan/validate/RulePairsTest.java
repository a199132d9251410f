package dev.upshift.plan.validate;

import static dev.upshift.plan.validate.PlanSketch.hop;
import static dev.upshift.plan.validate.PlanSketch.kube;
import static dev.upshift.plan.validate.PlanSketch.roll;
import static dev.upshift.plan.validate.PlanSketch.update;
import static dev.upshift.plan.validate.Violation.Invariant.CONSENT;
import static dev.upshift.plan.validate.Violation.Invariant.SKEW;
import static dev.upshift.plan.validate.Violation.Invariant.STRUCTURE;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.controller.Chart;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Consent.Kind;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.validate.Violation.Invariant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each case is a valid plan, and the same plan with one fault. */
class RulePairsTest {
    private static final ObjectRef WEB = ObjectRef.of("Deployment", "shop", "web");
    private static final NodeSet POOL = NodeSet.karpenterPool("default");
    private static final DrainTarget OLD = new DrainTarget.Managed("old");
    private static final Action DRAIN = new MigrationAction.DrainNodes(OLD, List.of(), List.of(), false);
    private static final Action DELETE = new MigrationAction.DeleteNodegroup("old");
    private static final Action FILLER = new Action.EnableExtendedSupport(kube("1.32"));
    private static final Action BACK = new Action.RollBackControlPlane(kube("1.32"), false);

    private interface Case {
        PlanSketch sketch(boolean faulty);
    }

    private static Arguments pair(Invariant invariant, @Nullable String step, String words, Case plan) {
        return Arguments.of(words, invariant, step, plan);
    }

    static Stream<Arguments> moves() {
        return Stream.of(
                pair(
                        STRUCTURE,
                        "delete",
                        "a drain before its deletion",
                        faulty -> cordoned(old(), faulty ? FILLER : DRAIN)
                                .then("delete", DELETE)
                                .verify()),
                pair(
                        STRUCTURE,
                        "drain",
                        "a cordon around the drain",
                        faulty -> (faulty ? old().then("drain", DRAIN) : cordoned(old(), DRAIN)).verify()),
                pair(
                        STRUCTURE,
                        "drain",
                        "its replacement to be created before",
                        faulty -> (faulty
                                        ? cordoned(old(), DRAIN).then("create", create("1.32"))
                                        : cordoned(old().then("create", create("1.32")), DRAIN))
                                .verify()),
                pair(
                        STRUCTURE,
                        "create",
                        "new nodes at the control plane's 1.32",
                        faulty -> old().then("create", create(faulty ? "1.31" : "1.32"))
                                .verify()),
                pair(STRUCTURE, "delete", "a later stage than that of move", faulty -> {
                    PlanSketch moved = old().then("move", move());
                    return (faulty ? moved : moved.verify())
                            .then("delete", new MigrationAction.DeleteFargateProfile("jobs"))
                            .verify();
                }));
    }

    static Stream<Arguments> controllers() {
        return Stream.of(
                pair(
                        STRUCTURE,
                        "upgrade",
                        "its CRDs at 1.9.0 first",
                        faulty -> controller(faulty ? "1.8.0" : "1.9.0", "1.32", "1.32", List.of())),
                pair(
                        STRUCTURE,
                        "upgrade",
                        "a release that supports 1.32",
                        faulty -> controller("1.9.0", faulty ? "1.33" : "1.32", "1.34", List.of())),
                pair(
                        STRUCTURE,
                        "upgrade",
                        "a release that supports 1.32",
                        faulty -> controller("1.9.0", "1.30", faulty ? "1.31" : "1.32", List.of())));
    }

    static Stream<Arguments> nodeGroups() {
        return Stream.of(
                pair(
                        STRUCTURE,
                        "update",
                        "a managed node group",
                        faulty -> (faulty ? start().nodes(NodeSet.nodegroup("a"), "1.31") : start().group("a", "1.31"))
                                .then("update", roll("a", "1.32"))
                                .verify()),
                pair(
                        STRUCTURE,
                        "update",
                        "a release of 1.32",
                        faulty -> start().group("a", "1.31")
                                .then(
                                        "update",
                                        roll(
                                                "a",
                                                "1.32",
                                                new NodeImage.EksRelease(faulty ? "1.31.9-1" : "1.32.9-1", null)))
                                .verify()),
                pair(STRUCTURE, "wait", "only for Auto Mode and Karpenter", faulty -> {
                    NodeSet nodes = faulty ? NodeSet.all(Compute.HYBRID) : POOL;
                    return start().nodes(nodes, "1.31")
                            .then("wait", new Action.AwaitNodes(nodes, kube("1.32")))
                            .verify();
                }),
                pair(STRUCTURE, "cordon", "to make or undo one temporary change", faulty -> {
                    PlanSketch once = cordoned(old(), DRAIN).verify();
                    return faulty ? once.bracket("cordon", "drain", "uncordon") : once;
                }));
    }

    static Stream<Arguments> outages() {
        return Stream.of(
                pair(CONSENT, "down", "a maximum size of at least 1", faulty -> outage(faulty ? 0 : 1, 0, 4)),
                pair(CONSENT, "update", "no instance during this step", faulty -> outage(4, faulty ? 1 : 0, 4)),
                pair(CONSENT, null, "a step that restores the sizes 1 to 4", faulty -> outage(4, 0, faulty ? 5 : 4)),
                pair(CONSENT, null, "no step that stops them", faulty -> {
                    String emptied = faulty ? "other" : "default";
                    return start().offline()
                            .nodes(POOL, "1.32")
                            .then("down", new ControllerChange.SetPoolEmpty(emptied, true, null, null))
                            .then("upgrade", hop("1.33"))
                            .then("up", new ControllerChange.SetPoolEmpty(emptied, false, null, null))
                            .then("wait", new Action.AwaitNodes(POOL, kube("1.33")))
                            .bracket("down", "upgrade", "up")
                            .verify();
                }));
    }

    static Stream<Arguments> rollbacks() {
        return Stream.of(
                pair(
                        SKEW,
                        null,
                        "one rollback, to 1.32",
                        faulty -> rollback()
                                .then("back", faulty ? new Action.RollBackControlPlane(kube("1.31"), false) : BACK)
                                .verify()),
                pair(
                        SKEW,
                        "nodes",
                        "a rollback to 1.32",
                        faulty -> rollback()
                                .group("a", "1.33")
                                .then("nodes", roll("a", faulty ? "1.31" : "1.32"))
                                .then("back", BACK)
                                .verify()),
                pair(
                        SKEW,
                        "addon",
                        "that EKS offers for 1.33",
                        faulty -> withCsi()
                                .then("addon", update("csi", faulty ? "v1.0.0" : "v1.1.0"))
                                .then("back", BACK)
                                .verify()),
                pair(
                        SKEW,
                        null,
                        "to end at an add-on version for 1.32",
                        faulty -> withCsi()
                                .then("back", BACK)
                                .then("addon", faulty ? FILLER : update("csi", "v1.0.0"))
                                .verify()),
                pair(
                        SKEW,
                        "back",
                        "nothing newer than 1.32",
                        faulty -> stopped(faulty ? 1 : 0).consent(Kind.ALLOW_RESTART, "shop/web")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource({"moves", "controllers", "nodeGroups", "outages", "rollbacks"})
    void onlyThePlanWithTheFaultIsRefused(String words, Invariant invariant, @Nullable String step, Case plan) {
        plan.sketch(false).isValid();
        plan.sketch(true).breaks(invariant, step, words);
    }

    static Stream<Arguments> risks() {
        return Stream.of(
                Arguments.of(
                        Kind.ALLOW_EVICTION,
                        "shop/web",
                        "drain",
                        cordoned(old(), new MigrationAction.DrainNodes(OLD, List.of(WEB), List.of(), false))
                                .verify()),
                Arguments.of(
                        Kind.ALLOW_RESTART,
                        "shop/web",
                        "move",
                        old().then("move", move(Origin.Hazard.EXCEEDS_BUDGET)).verify()),
                Arguments.of(Kind.ALLOW_RESTART, "shop/web", "stop", stopped(0)),
                Arguments.of(
                        Kind.UNPIN_IMAGE,
                        "karpenter",
                        "upgrade",
                        controller("1.9.0", "1.32", "1.32", List.of("image.tag"))),
                Arguments.of(
                        Kind.FORCE_INSIGHTS,
                        "1.32",
                        "back",
                        rollback()
                                .then("back", new Action.RollBackControlPlane(kube("1.32"), true))
                                .verify()));
    }

    @ParameterizedTest(name = "{0} for {2}")
    @MethodSource("risks")
    void aRiskIsRefusedUntilItsFlagNamesIt(Kind kind, String name, String step, PlanSketch plan) {
        plan.consent(kind, "something-else").breaks(CONSENT, step, new Consent(kind, name).toString());
        plan.consent(kind, name).isValid();
    }

    private static PlanSketch start() {
        return PlanSketch.from("1.32");
    }

    private static PlanSketch old() {
        return start().as(Plan.Operation.RETIRE_NODEGROUP).group("old", "1.32");
    }

    private static PlanSketch cordoned(PlanSketch plan, Action drain) {
        return plan.then("cordon", new MigrationAction.SetCordon(OLD, true))
                .then("drain", drain)
                .then("uncordon", new MigrationAction.SetCordon(OLD, false))
                .bracket("cordon", "drain", "uncordon");
    }

    private static Action create(String version) {
        return new MigrationAction.CreateNodegroup(
                "new", "old", kube(version), PlanSketch.AL2023, null, List.of(), null, List.of());
    }

    private static Action move(Origin.Hazard... hazards) {
        PlacementPatch patch = new PlacementPatch(PlacementPatch.Platform.EC2, null, null);
        return new MigrationAction.MoveWorkload(WEB, patch, null, List.of(hazards), false);
    }

    private static PlanSketch controller(String crds, String oldest, String newest, List<String> drops) {
        Version to = Version.parse("1.9.0");
        Function<String, Chart> chart = version -> new Chart("oci://example", "karpenter", version, to);
        return start().as(Plan.Operation.CONTROLLER)
                .then("crds", new ControllerChange.UpgradeCrds("karpenter", chart.apply(crds), null, List.of()))
                .then(
                        "upgrade",
                        new ControllerChange.UpgradeController(
                                "karpenter",
                                to,
                                WEB,
                                WEB,
                                chart.apply("1.9.0"),
                                drops,
                                kube(oldest),
                                kube(newest),
                                List.of()))
                .verify();
    }

    private static PlanSketch outage(int max, int desired, int restoredMax) {
        return start().offline()
                .group("a", "1.31")
                .then("down", new Action.ScaleNodegroup("a", new Nodegroup.Scaling(0, max, desired), List.of(), 0))
                .then("update", roll("a", "1.32"))
                .then("up", new Action.ScaleNodegroup("a", new Nodegroup.Scaling(1, restoredMax, 2), List.of(), 0))
                .bracket("down", "update", "up")
                .verify();
    }

    private static PlanSketch rollback() {
        return PlanSketch.from("1.33").as(Plan.Operation.ROLLBACK);
    }

    private static PlanSketch withCsi() {
        return rollback()
                .addon("csi", "v2.0.0")
                .offer("csi", "v1.0.0", "1.32", "1.32")
                .offer("csi", "v1.1.0", "1.32", "1.33")
                .offer("csi", "v2.0.0", "1.33", "1.33");
    }

    private static PlanSketch stopped(int replicas) {
        return rollback()
                .nodes(NodeSet.fargate(WEB), "1.33")
                .then("stop", new Action.ScaleWorkload(WEB, replicas))
                .then("back", BACK)
                .then("start", new Action.ScaleWorkload(WEB, 2))
                .bracket("stop", "back", "start")
                .verify();
    }
}
