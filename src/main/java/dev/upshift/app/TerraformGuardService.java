package dev.upshift.app;

import dev.upshift.check.terraform.Allowances;
import dev.upshift.check.terraform.Guard;
import dev.upshift.model.Findings;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.model.terraform.TerraformPlan;
import dev.upshift.terraform.PlanInput;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads a Terraform plan, and judges it. */
public record TerraformGuardService(CommandContext context, Allowances allowed) {
    /**
     * @param name the plan as the user named it
     * @param root where to open it, if it is a saved plan
     * @param live the cluster to compare it with, which is read only once the plan is
     */
    public Findings guard(
            InputStream input, String name, Supplier<TerraformSettings> root, Supplier<Optional<Snapshot>> live)
            throws IOException {
        TerraformPlan plan = PlanInput.read(input, name, root);
        Findings found = Guard.of(plan, allowed, context.catalog(), live.get().orElse(null));
        return new Findings(context.settings().run().applyIgnores(found.findings(), context.today()), found.unread());
    }
}
