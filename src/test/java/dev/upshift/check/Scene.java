package dev.upshift.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.RuleBook;
import dev.upshift.check.rules.Readiness;
import dev.upshift.check.rules.Rules;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.Target;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.observe.Observer;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import dev.upshift.store.Json;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A sandbox's snapshot, edited into the situation that a rule is about. */
public final class Scene {
    private static final RuleBook RULES = RuleBook.of(Catalog.bundled());

    private final ObjectNode tree;
    private final Baseline before;
    private LocalDate today = LocalDate.parse("2026-12-25");

    private Scene(Snapshot snapshot) {
        tree = Json.MAPPER.valueToTree(snapshot);
        before = Baseline.of(snapshot.kubernetes());
    }

    /** One node group, and a web shop under a budget behind a load balancer. No rule finds fault with it. */
    public static ClusterSpec shop() {
        return ClusterSpec.cluster("shop", "1.35")
                .with(GroupSpec.named("general").nodes(3))
                .with(WorkloadSpec.deployment("app", "web").replicas(3))
                .with(BudgetSpec.named("app", "web"))
                .claim("app", "data", null)
                .loadBalancer("app", "web", "web.elb.example.com");
    }

    public static Scene of(ClusterSpec spec) {
        return of(Sandbox.of(spec));
    }

    public static Scene of(Sandbox sandbox) {
        return new Scene(new Observer(sandbox.ports(), new Target.SandboxDir("/sandbox")).snapshot());
    }

    public Scene on(String date) {
        today = LocalDate.parse(date);
        return this;
    }

    public Scene add(String list, Object element) {
        tree.withArray(list).add(Json.MAPPER.<JsonNode>valueToTree(element));
        return this;
    }

    /** What {@code check} finds. No rule may be missing from the rule book. */
    public List<Finding> check(String target) {
        List<Finding> findings = Readiness.of(
                new CheckRequest(KubeVersion.parse(target), null, Settings.DEFAULTS),
                new Evidence(snapshot(), Catalog.bundled(), today, null));
        findings.forEach(finding -> RULES.require(finding.rule().text()));
        return findings;
    }

    /** Sets the field at a JSON pointer to a YAML value. A last part of {@code -} adds to a list. */
    public Scene set(String pointer, String yaml) {
        JsonNode value = Json.objectIn("value: " + yaml).orElseThrow().path("value");
        int slash = pointer.lastIndexOf('/');
        String last = pointer.substring(slash + 1).replace("~1", "/");
        JsonNode parent = tree.at(pointer.substring(0, slash));
        if (last.equals("-")) {
            ((ArrayNode) parent).add(value);
        } else {
            ((ObjectNode) parent).set(last, value);
        }
        return this;
    }

    /** As {@link #set}, in each element of a list whose name starts so. */
    public Scene setEach(String list, String namePrefix, String pointer, String yaml) {
        List<Integer> indexes = IntStream.range(0, tree.at(list).size())
                .filter(index ->
                        tree.at(list).path(index).path("name").asString().startsWith(namePrefix))
                .boxed()
                .toList();
        assertThat(indexes).as("elements of %s named %s", list, namePrefix).isNotEmpty();
        indexes.forEach(index -> set(list + "/" + index + pointer, yaml));
        return this;
    }

    public Snapshot snapshot() {
        return Json.MAPPER.treeToValue(tree, Snapshot.class);
    }

    /** As a plan made before the edits would see it. */
    public Evidence evidence() {
        return new Evidence(snapshot(), Catalog.bundled(), today, before);
    }

    public List<Finding> beforeUpgrade() {
        return Rules.beforeUpgrade(
                new ControlPlaneMove(snapshot().cluster().version().next(), ProjectedVersions.NONE, Set.of()),
                evidence());
    }

    public List<Finding> beforeReplacement() {
        return beforeReplacement(NodeSet.nodegroup("general"));
    }

    public List<Finding> beforeReplacement(NodeSet nodes, Rule.Situation... situations) {
        return Rules.beforeReplacement(
                NodeReplacement.of(nodes, snapshot().cluster().version().next(), situations), evidence());
    }

    public List<Finding> afterwards() {
        return Rules.afterwards(Goals.atControlPlaneVersion(evidence()), evidence());
    }

    /** Such as {@code blocker budget-no-room}. */
    public static List<String> verdicts(List<Finding> findings) {
        return findings.stream()
                .map(finding ->
                        Names.of(finding.severity()) + " " + finding.rule().text())
                .distinct()
                .toList();
    }
}
