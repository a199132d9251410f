package dev.upshift.model.aws;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;

/** How instances are bought. */
public enum Market {
    ON_DEMAND,
    SPOT,
    CAPACITY_BLOCK,
    @JsonEnumDefaultValue
    UNKNOWN
}
