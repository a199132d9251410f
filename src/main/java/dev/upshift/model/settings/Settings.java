package dev.upshift.model.settings;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What shapes a plan, and in {@code run} what governs applying it. */
public record Settings(Addons addons, Map<String, Group> nodegroups, List<Ownership> owners, RunSettings run) {
    public static final Settings DEFAULTS =
            new Settings(new Addons(Builds.DEFAULT, Map.of()), Map.of(), List.of(), RunSettings.DEFAULTS);

    /** A pin names the build that an add-on ends at. */
    public record Addons(Builds builds, Map<String, Version> pins) {}

    public enum Builds {
        DEFAULT,
        LATEST
    }

    /**
     * @param maxUnavailable how many nodes EKS replaces at a time during our rolls; the group's own value is put back
     * @param images what to roll to at each version; a group with a custom AMI needs one for every roll
     */
    public record Group(@Nullable Integer maxUnavailable, Map<KubeVersion, ImageChoice> images) {
        public static final Group DEFAULTS = new Group(null, Map.of());
    }

    /** Exactly one of the two is set. */
    public record ImageChoice(
            @Nullable Long launchTemplateVersion, @Nullable String ami) {}

    /** The first entry that matches a thing decides who changes it. */
    public record Ownership(ObjectPattern object, Owner owner) {}

    public Group group(String name) {
        return nodegroups.getOrDefault(name, Group.DEFAULTS);
    }

    public Optional<Owner> ownerOf(ObjectRef object) {
        return owners.stream()
                .filter(entry -> entry.object().matches(object))
                .map(Ownership::owner)
                .findFirst();
    }
}
