package dev.upshift.model.terraform;

import java.util.List;

/** The action that a Terraform plan takes on one resource. */
public enum Effect {
    NONE,
    CREATE,
    UPDATE,
    DESTROY,
    /** In either order. */
    REPLACE,
    /** The object lives on, but leaves the state. */
    FORGET,
    /** Actions from a later Terraform. */
    UNKNOWN;

    public static Effect of(List<String> actions) {
        return switch (String.join(",", actions)) {
            case "no-op", "read" -> NONE;
            case "create" -> CREATE;
            case "update" -> UPDATE;
            case "delete" -> DESTROY;
            case "delete,create", "create,delete" -> REPLACE;
            case "forget", "forget,create", "create,forget" -> FORGET;
            default -> UNKNOWN;
        };
    }

    public boolean endsObject() {
        return this == DESTROY || this == REPLACE;
    }
}
