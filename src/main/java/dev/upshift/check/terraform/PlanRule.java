package dev.upshift.check.terraform;

import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.model.Finding;
import dev.upshift.model.Source;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.TerraformPlan;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A check of one aspect of a Terraform plan. */
abstract class PlanRule implements Explained {
    private final List<RuleBook.Entry> explanations;

    PlanRule(RuleBook.Entry... explanations) {
        this.explanations = List.of(explanations);
    }

    @Override
    public final List<RuleBook.Entry> explanations() {
        return explanations;
    }

    abstract Stream<Finding> check(TerraformPlan plan, Allowances allowed);

    static Finding.Builder about(Finding.Builder finding, Resource resource) {
        return finding.about(resource.ref()).from(Source.of(Source.Type.TERRAFORM));
    }

    static Finding.Builder about(Finding.Builder finding, Resource resource, Object attribute) {
        return finding.about(resource.ref())
                .keyedBy(attribute.toString())
                .from(Source.of(Source.Type.TERRAFORM, attribute.toString()));
    }

    /** A plan may change any number of resources, and a report of each would be read by nobody. */
    static Stream<Finding> eachOf(List<Resource> resources, Function<Resource, Finding> judge) {
        int most = 200;
        Stream<Finding> rest = resources.stream()
                .skip(most)
                .limit(1)
                .map(judge)
                .map(next -> Finding.of(next.rule(), next.severity())
                        .saying("The same applies to " + (resources.size() - most) + " more resources.", next.fix()));
        return Stream.concat(resources.stream().limit(most).map(judge), rest);
    }
}
