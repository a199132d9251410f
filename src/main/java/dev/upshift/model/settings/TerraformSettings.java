package dev.upshift.model.settings;

import dev.upshift.model.aws.Nodegroup;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The root module that manages the cluster. Its paths are absolute.
 *
 * @param program missing for {@code terraform}, or else {@code tofu}
 * @param valuesFile where new versions are kept; there is one whenever there are variables
 * @param mayChange addresses that may change along with a step's own resource
 */
public record TerraformSettings(
        String folder,
        @Nullable String program,
        @Nullable String workspace,
        List<String> varFiles,
        @Nullable String valuesFile,
        Variables variables,
        List<String> mayChange) {

    /** The names of the root module's variables that carry each version. */
    public record Variables(@Nullable String cluster, Map<String, Group> nodegroups, Map<String, String> addons) {
        public static final Variables NONE = new Variables(null, Map.of(), Map.of());

        public Group group(String name) {
            return nodegroups.getOrDefault(name, Group.NONE);
        }
    }

    public record Group(
            @Nullable String version,
            @Nullable String releaseVersion,
            @Nullable String launchTemplateVersion,
            @Nullable String minSize,
            @Nullable String maxSize,
            @Nullable String desiredSize) {
        public static final Group NONE = new Group(null, null, null, null, null, null);

        public boolean canBeEmptied() {
            return minSize != null && desiredSize != null;
        }

        /** The values that keep an apply from changing these sizes. */
        public Map<String, String> sized(Nodegroup.Scaling sizes) {
            Map<String, String> values = new TreeMap<>();
            Optional.ofNullable(minSize).ifPresent(name -> values.put(name, Integer.toString(sizes.min())));
            Optional.ofNullable(maxSize).ifPresent(name -> values.put(name, Integer.toString(sizes.max())));
            Optional.ofNullable(desiredSize).ifPresent(name -> values.put(name, Integer.toString(sizes.desired())));
            return values;
        }
    }

    public static TerraformSettings in(String folder, @Nullable String program) {
        return new TerraformSettings(folder, program, null, List.of(), null, Variables.NONE, List.of());
    }
}
