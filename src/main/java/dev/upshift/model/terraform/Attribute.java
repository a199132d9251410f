package dev.upshift.model.terraform;

import java.util.Optional;

/** The only attributes whose values are kept. A plan holds secrets in clear, so all others are dropped as they are read. */
public enum Attribute {
    NAME("name"),
    ARN("arn"),
    VERSION("version"),
    FORCE("force_update_version"),
    CLUSTER_NAME("cluster_name"),
    GROUP_NAME("node_group_name"),
    RELEASE("release_version"),
    AMI_TYPE("ami_type"),
    TEMPLATE_VERSION("launch_template[0].version"),
    MIN_SIZE("scaling_config[0].min_size"),
    MAX_SIZE("scaling_config[0].max_size"),
    DESIRED_SIZE("scaling_config[0].desired_size"),
    UPDATE_STRATEGY("update_config[0].update_strategy"),
    ADDON_NAME("addon_name"),
    ADDON_VERSION("addon_version"),
    CONFLICTS("resolve_conflicts_on_update");

    private static final String FIRST_BLOCK = "[0].";

    private final String path;

    Attribute(String path) {
        this.path = path;
    }

    /** The resource's own argument that is, or holds, this attribute. */
    public String argument() {
        return path.contains(FIRST_BLOCK) ? path.substring(0, path.indexOf(FIRST_BLOCK)) : path;
    }

    /** Its name inside that argument's block. */
    public Optional<String> field() {
        return path.contains(FIRST_BLOCK)
                ? Optional.of(path.substring(path.indexOf(FIRST_BLOCK) + FIRST_BLOCK.length()))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return path;
    }
}
