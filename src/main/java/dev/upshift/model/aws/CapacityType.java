package dev.upshift.model.aws;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** How instances are bought. */
public enum CapacityType {
    ON_DEMAND,
    SPOT,
    CAPACITY_BLOCK,
    @JsonEnumDefaultValue
    UNKNOWN
}
