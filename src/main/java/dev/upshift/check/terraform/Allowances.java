package dev.upshift.check.terraform;

import dev.upshift.model.terraform.Resource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The user's expectations of a Terraform plan, and the changes that they allow.
 *
 * @param replace addresses that may be replaced
 * @param destroy addresses that may be destroyed
 * @param update addresses whose update may take access or data away
 */
public record Allowances(
        @Nullable String cluster, boolean rollback, List<String> replace, List<String> destroy, List<String> update) {

    boolean cover(Resource resource) {
        List<String> addresses = switch (resource.effect()) {
            case REPLACE -> replace;
            case UPDATE -> update;
            default -> destroy;
        };
        return addresses.stream().anyMatch(resource::isNamedBy);
    }
}
