package dev.upshift.lab.aws;

import dev.upshift.app.Permissions;
import java.util.List;

/** What {@code iam-policy} prints for the cluster "shop", which most tests use. */
public final class ShopPermissions {
    private ShopPermissions() {}

    public static Permissions of(Permissions.Need need) {
        return Permissions.of(need, new Permissions.Scope("shop", "aws", List.of()));
    }
}
