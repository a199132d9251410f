package dev.upshift.model.aws;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** The EC2 purchase option of a node group's instances. */
public enum CapacityType {
    ON_DEMAND,
    SPOT,
    CAPACITY_BLOCK,
    @JsonEnumDefaultValue
    UNKNOWN
}
