package dev.upshift.check.terraform;

import dev.upshift.catalog.Explained;
import dev.upshift.check.rules.Rules;
import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.TerraformPlan;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs all the rules for a Terraform plan. */
public final class Guard {
    private static final List<PlanRule> RULES = Explained.all(PlanRule.class);

    private Guard() {}

    /** @param live the cluster to compare the plan's starting point with */
    public static Findings of(TerraformPlan plan, Allowances allowed, @Nullable Snapshot live) {
        Stream<UnreadableSource> unread = live == null
                ? Stream.empty()
                : live.unread().stream()
                        .filter(entry -> entry.source().type().isEssential()
                                || entry.source().type() == Source.Type.UPDATES);
        return new Findings(
                judge(
                        plan,
                        allowed,
                        Stream.ofNullable(live).flatMap(snapshot -> new LiveCluster(snapshot).check(plan))),
                Stream.concat(unjudged(plan), unread).toList());
    }

    /** For a plan that Upshift itself has made, to carry out one step. */
    public static List<Finding> ofStep(TerraformPlan plan, Allowances allowed, StepScope scope) {
        return judge(plan, allowed, scope.check(plan));
    }

    private static List<Finding> judge(TerraformPlan plan, Allowances allowed, Stream<Finding> more) {
        return Rules.distinct(Stream.concat(RULES.stream().flatMap(rule -> rule.check(plan, allowed)), more));
    }

    private static Stream<UnreadableSource> unjudged(TerraformPlan plan) {
        Stream<UnreadableSource> unknown = plan.changes()
                .filter(resource -> resource.effect() == Effect.UNKNOWN)
                .map(resource -> new UnreadableSource(
                        Source.of(Source.Type.TERRAFORM, resource.address()),
                        "This release of Upshift does not recognize its action.",
                        null));
        return plan.deferred() == 0
                ? unknown
                : Stream.concat(
                        unknown,
                        Stream.of(new UnreadableSource(
                                Source.of(Source.Type.TERRAFORM),
                                "Terraform has deferred planning " + plan.deferred() + " of the changes.",
                                null)));
    }
}
