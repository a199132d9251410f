package dev.upshift.check.terraform;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.Explained;
import dev.upshift.check.rules.Rules;
import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.TerraformPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs all the rules for a Terraform plan. */
public final class Guard {
    private static final List<PlanRule> RULES = Explained.all(PlanRule.class);

    private Guard() {}

    /** @param live the cluster to compare the plan's starting point with */
    public static Findings of(TerraformPlan plan, Allowances allowed, Catalog catalog, @Nullable Snapshot live) {
        List<UnreadableSource> unread = new ArrayList<>();
        plan.changes()
                .filter(resource -> resource.effect() == Effect.UNKNOWN)
                .map(resource -> Source.of(Source.Type.TERRAFORM, resource.address()))
                .forEach(source -> unread.add(
                        new UnreadableSource(source, "This release of Upshift does not recognize its action.", null)));
        if (plan.deferred() > 0) {
            String why = "Terraform has deferred planning " + plan.deferred() + " of the changes.";
            unread.add(new UnreadableSource(Source.of(Source.Type.TERRAFORM), why, null));
        }
        Stream<Finding> ofVersions = new VersionSupport(plan, catalog.calendar()).check();
        if (live == null) {
            return new Findings(judge(plan, allowed, ofVersions), unread);
        }
        live.unread().stream()
                .filter(entry ->
                        entry.source().type().isEssential() || entry.source().type() == Source.Type.UPDATES)
                .forEach(unread::add);
        return new Findings(judge(plan, allowed, Stream.concat(ofVersions, new LiveCluster(live).check(plan))), unread);
    }

    /** For a plan that Upshift itself has made, to carry out one step. */
    public static List<Finding> ofStep(TerraformPlan plan, Allowances allowed, StepScope scope) {
        return judge(plan, allowed, scope.check(plan));
    }

    private static List<Finding> judge(TerraformPlan plan, Allowances allowed, Stream<Finding> more) {
        return Rules.distinct(Stream.concat(RULES.stream().flatMap(rule -> rule.check(plan, allowed)), more));
    }
}
