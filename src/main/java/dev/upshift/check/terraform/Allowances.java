package dev.upshift.check.terraform;

import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.Resource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The user's expectations of a Terraform plan, and the changes that they allow.
 *
 * @param replace addresses that may be replaced
 * @param destroy addresses that may be destroyed
 */
public record Allowances(@Nullable String cluster, boolean rollback, List<String> replace, List<String> destroy) {
    boolean cover(Resource resource) {
        return (resource.effect() == Effect.REPLACE ? replace : destroy)
                .stream().anyMatch(resource::isNamedBy);
    }
}
