package dev.upshift.plan.planner.draft;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.kube.AddonInstall;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An add-on that runs in the cluster.
 *
 * @param version missing for a self-managed one whose image tag is no version
 * @param managed what EKS says about it, unless it is self-managed
 * @param install how it runs, for the three default add-ons
 * @param builds oldest first; from the installed one up, except for a rollback
 */
public record IndexedAddon(
        String name,
        @Nullable Version version,
        Owner owner,
        @Nullable Addon managed,
        @Nullable AddonInstall install,
        List<AddonVersion> builds) {

    public boolean is(DefaultAddon addon) {
        return addon.is(name);
    }

    public ObjectRef ref() {
        return ObjectKind.ADDON.named(name);
    }
}
