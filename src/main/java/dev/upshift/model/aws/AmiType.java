package dev.upshift.model.aws;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** A node group's {@code amiType}, as EKS spells it. The set keeps growing, so it is not an enum. */
public record AmiType(@JsonValue String name) {
    public static final AmiType CUSTOM = new AmiType("CUSTOM");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public AmiType {}

    public boolean isCustom() {
        return equals(CUSTOM);
    }

    public boolean isAmazonLinux2() {
        return name.startsWith("AL2_");
    }

    @Override
    public String toString() {
        return name;
    }
}
