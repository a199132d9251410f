package dev.upshift.check.terraform;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.terraform.Loss;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.TerraformPlan;
import java.util.stream.Stream;

/** Finds the in-place updates that lock people or nodes out, or that delete data. */
@AutoService(Explained.class)
public final class Lockouts extends PlanRule {

    public Lockouts() {
        super(Subject.TERRAFORM.rule(
                RuleId.TF_LOCKS_OUT,
                "An in-place update would take away access or data, such as a mapping in aws-auth, an endpoint, a role's trust or a KMS key.",
                "Undo that edit, or pass --allow-update with the resource's address."));
    }

    @Override
    Stream<Finding> check(TerraformPlan plan, Allowances allowed) {
        Dependencies dependencies = new Dependencies(plan);
        return plan.changes()
                .flatMap(resource -> resource.losses().stream()
                        .flatMap(loss -> dependencies.harmOf(resource, loss).stream())
                        .map(loss -> judge(resource, loss, allowed)));
    }

    private static Finding judge(Resource resource, Loss loss, Allowances allowed) {
        String summary = "The update of " + resource.address() + " " + loss.describe();
        if (allowed.cover(resource)) {
            return about(Finding.info(RuleId.TF_ALLOWED), resource, loss.argument())
                    .saying(summary, "Nothing: you allowed it.");
        }
        if (loss.kind() == Loss.Kind.UNKNOWN) {
            return about(Finding.warning(RuleId.TF_UNKNOWN_VALUE), resource, loss.argument())
                    .saying(summary + " Its " + loss.argument() + " is unknown until apply.", Uncertainty.FIX);
        }
        return about(Finding.blocker(RuleId.TF_LOCKS_OUT), resource, loss.argument())
                .saying(summary, "Undo that edit. If it is intended, add --allow-update with its address.");
    }
}
