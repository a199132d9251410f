package dev.upshift.plan;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** A stage's id. The stage of an upgrade is named after the version that it reaches, such as {@code 1.33}. */
public record StageId(@JsonValue String text) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public StageId {}

    @Override
    public String toString() {
        return text;
    }
}
