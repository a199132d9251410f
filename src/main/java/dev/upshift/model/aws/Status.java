package dev.upshift.model.aws;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** The status of a cluster, node group, add-on or Fargate profile. Each uses only some of these. */
public enum Status {
    PENDING,
    CREATING,
    ACTIVE,
    UPDATING,
    DELETING,
    DEGRADED,
    FAILED,
    CREATE_FAILED,
    UPDATE_FAILED,
    DELETE_FAILED,
    /** A value that AWS added after this release. */
    @JsonEnumDefaultValue
    UNKNOWN
}
