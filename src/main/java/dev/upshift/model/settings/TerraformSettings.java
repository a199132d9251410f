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
        @Key.Location String folder,
        @Key.Location(unless = "[^/]*") @Nullable String program,
        @Nullable String workspace,
        List<@Key.Location(from = "folder") String> varFiles,

        @Key.Location(from = "folder")
        @Key.Matches(regex = ".*\\.tfvars(\\.json)?", expected = "a .tfvars or .tfvars.json file")
        @Nullable
        String valuesFile,

        Variables variables,
        List<String> mayChange) {
    private static final String VARIABLE = "[A-Za-z_][\\w-]*";
    private static final String BARE_NAME = "the bare name of a variable, such as cluster_version";

    public TerraformSettings {
        if (valuesFile == null && !variables.equals(Variables.NONE)) {
            throw new Key.Invalid(
                    "valuesFile",
                    "is required when there are variables",
                    "Name the file in which new versions are kept.");
        }
    }

    /** The names of the root module's variables that carry each version. */
    public record Variables(
            @Key.Matches(regex = VARIABLE, expected = BARE_NAME) @Nullable
            String cluster,

            Map<String, Group> nodegroups,
            Map<String, @Key.Matches(regex = VARIABLE, expected = BARE_NAME) String> addons) {
        public static final Variables NONE = new Variables(null, Map.of(), Map.of());

        public Group group(String name) {
            return NamePatterns.entryFor(name, nodegroups).orElse(Group.NONE);
        }
    }

    public record Group(
            @Key.Shorthand @Key.Matches(regex = VARIABLE, expected = BARE_NAME) @Nullable
            String version,

            @Key.Matches(regex = VARIABLE, expected = BARE_NAME) @Nullable
            String releaseVersion,

            @Key.Matches(regex = VARIABLE, expected = BARE_NAME) @Nullable
            String launchTemplateVersion,

            @Key.Matches(regex = VARIABLE, expected = BARE_NAME) @Nullable
            String minSize,

            @Key.Matches(regex = VARIABLE, expected = BARE_NAME) @Nullable
            String maxSize,

            @Key.Matches(regex = VARIABLE, expected = BARE_NAME) @Nullable
            String desiredSize) {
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

    /** The flag that points the program at the root module, in a command that a person types. */
    public String folderFlag() {
        boolean terragrunt = program != null && program.matches("(.*/)?terragrunt[^/]*");
        return (terragrunt ? "--working-dir=" : "-chdir=") + folder;
    }

    public static TerraformSettings in(String folder, @Nullable String program) {
        return new TerraformSettings(folder, program, null, List.of(), null, Variables.NONE, List.of());
    }
}
