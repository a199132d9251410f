package dev.upshift.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.plan.Plan;
import dev.upshift.plan.PlanFile;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.window.Ending;
import dev.upshift.proof.window.UserValues;
import dev.upshift.proof.window.WatchedCluster;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.fleet.Contents;
import dev.upshift.sandbox.fleet.Extras;
import dev.upshift.sandbox.spec.BudgetSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Plans and applies on a sandbox with whole command lines, and expects their exit codes. */
public final class Operator {
    private final WatchedCluster cluster;
    private final Path box;
    private final Path plan;

    public Operator(Sandbox sandbox, Path folder) {
        box = folder.resolve("box");
        plan = folder.resolve("plan.json");
        cluster = new WatchedCluster(sandbox, new UserValues(sandbox), folder, box, new ArrayList<>());
    }

    public static void setPdb(Sandbox sandbox, String namespace, String maxUnavailable) {
        DisruptionBudget pdb = BudgetSpec.named(namespace, "web")
                .maxUnavailable(maxUnavailable)
                .toBudget();
        sandbox.fleet().deploy(new Contents(List.of(), List.of(), List.of(pdb), List.of(), List.of(), Extras.NONE));
    }

    public Plan plan(String what) {
        run(0, "plan " + what + " --save " + plan + " --sandbox " + box);
        return PlanFile.read(plan).plan();
    }

    /** The output, on one line. */
    public String apply(int exit, String flags) {
        return run(exit, "apply " + plan + " --yes " + flags);
    }

    public String doctor() {
        return cluster.run("upshift doctor --sandbox " + box).output().replaceAll("\\s+", " ");
    }

    public void requireServing() {
        cluster.requireServing();
    }

    private String run(int exit, String line) {
        Ending ending = cluster.run("upshift " + line.strip() + " --as-of " + Trial.TODAY);
        assertThat(ending.exit()).as(ending.output()).isEqualTo(exit);
        return ending.output().replaceAll("\\s+", " ");
    }
}
