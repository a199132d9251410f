package dev.upshift.run.step.terraform;

import static java.util.Objects.requireNonNull;

import dev.upshift.catalog.Catalog;
import dev.upshift.check.rules.Rules;
import dev.upshift.check.terraform.StepScope;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.TerraformPlan;
import dev.upshift.plan.Action;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.port.ReadPorts;
import dev.upshift.port.TerraformPort;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Has Terraform plan each step before the first change, so that a dependency or a pending change in the user's code
 * stops a run before the control plane upgrade, and not after it. None of these plans is applied.
 */
public final class DryPlans {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Plan plan;
    private final ReadPorts ports;
    private final Catalog catalog;
    private final TerraformPort terraform;
    private final TerraformSettings root;
    private final List<Nodegroup> groups;
    private final Map<UpdateSubject, Map<Attribute, String>> earlier = new HashMap<>();

    /** @param steps as they will run: an add-on update that is left to the EKS API has no Terraform variables here */
    public record Result(List<Step> steps, List<Finding> findings) {}

    private DryPlans(Plan plan, RunSettings settings, ReadPorts ports, Catalog catalog, TerraformPort terraform) {
        this.plan = plan;
        this.ports = ports;
        this.catalog = catalog;
        this.terraform = terraform;
        root = requireNonNull(settings.terraform());
        groups = ports.eks().nodegroupNames().stream()
                .flatMap(name -> ports.eks().nodegroup(name).stream())
                .toList();
    }

    /**
     * @param steps those that are not done, in order
     * @param progress gets a sentence before each Terraform plan, which may take a minute
     */
    public static Result of(
            Plan plan,
            RunSettings settings,
            ReadPorts ports,
            Catalog catalog,
            List<Step> steps,
            Consumer<String> progress) {
        TerraformPort terraform = ports.terraform();
        return terraform == null || steps.stream().noneMatch(Step::goesThroughTerraform)
                ? new Result(steps, List.of())
                : new DryPlans(plan, settings, ports, catalog, terraform).planEach(steps, progress);
    }

    private Result planEach(List<Step> steps, Consumer<String> progress) {
        TerraformPlan state = await(terraform.state(root));
        List<Step> asTheyRun = new ArrayList<>(steps);
        List<Finding> findings = new ArrayList<>();
        for (Step step : steps) {
            ExpectedTerraformChange.of(step.action()).ifPresent(change -> {
                if (step.goesThroughTerraform() && exists(step)) {
                    progress.accept("Terraform is making a dry plan for step " + step.id() + ".");
                    TerraformPlanReview review =
                            review(step, change, change.requireAddressIn(state, plan.origin(), root));
                    findings.addAll(findingsOf(review, change.subject()));
                    if (review.leavesAddonToEks()) {
                        asTheyRun.set(steps.indexOf(step), step.withoutTerraform());
                    }
                }
                earlier.put(change.subject(), change.wanted());
            });
        }
        return new Result(asTheyRun, Rules.distinct(findings.stream()));
    }

    /** A node group that an earlier step creates is not in the state yet. */
    private boolean exists(Step step) {
        return !(step.action() instanceof Action.RollNodegroup update)
                || groups.stream().anyMatch(group -> group.name().equals(update.name()));
    }

    private TerraformPlanReview review(Step step, ExpectedTerraformChange change, String address) {
        Map<String, String> values =
                new TerraformValues(plan, step).withSizes(root.variables(), groups, change.subject());
        return new TerraformPlanReview(
                plan,
                new StepScope(address, change.wanted(), change.forced(), root.mayChange(), Map.copyOf(earlier)),
                await(terraform.plan(root, address, values)),
                TerraformPlanReview.handEditsOf(change.subject(), ports, catalog));
    }

    /**
     * While the cluster has a pending change, Terraform puts off the data sources that read it, and plans an update of all
     * that uses them, such as the OIDC provider. Such an update blocks only if a plan with today's versions has it too.
     */
    private List<Finding> findingsOf(TerraformPlanReview review, UpdateSubject subject) {
        List<Finding> findings = review.findingsInAdvance();
        Set<ObjectRef> doubtful = review.planned()
                .changes()
                .filter(resource -> resource.effect() == Effect.UPDATE
                        && resource.subject().isEmpty()
                        && !StepScope.replacesNodes(resource))
                .map(Resource::ref)
                .collect(Collectors.toCollection(HashSet::new));
        if (!review.scope().looksAhead(review.planned())
                || findings.stream().noneMatch(finding -> doubtful.contains(finding.object()))) {
            return findings;
        }
        await(terraform.plan(root, review.scope().address(), TerraformValues.sizes(root.variables(), groups, subject)))
                .changes()
                .map(Resource::ref)
                .forEach(doubtful::remove);
        return findings.stream()
                .map(finding -> doubtful.contains(finding.object())
                        ? finding.softened()
                                .withFix(
                                        "It has no change pending today, so it may only be waiting for an earlier step's result. If the step's own plan still changes it, the run stops there, unless terraform.mayChange names it.")
                        : finding)
                .toList();
    }

    private <T> T await(TerraformPort.Pending<T> command) {
        Optional<T> result = command.poll();
        while (result.isEmpty()) {
            ports.clock().sleep(POLL);
            result = command.poll();
        }
        return result.get();
    }
}
