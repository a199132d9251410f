package dev.upshift.model.kube;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** A count or a percentage, as in {@code maxUnavailable: 1} and {@code maxUnavailable: 25%}. */
public record IntOrPercent(int value, boolean percent) {
    @JsonCreator
    public static IntOrPercent parse(String text) {
        boolean percent = text.endsWith("%");
        return new IntOrPercent(Integer.parseInt(percent ? text.substring(0, text.length() - 1) : text), percent);
    }

    /** As Kubernetes's JSON has it. */
    public Object asIntOrString() {
        return percent ? toString() : value;
    }

    public int roundedUp(int total) {
        return percent ? (int) ((value * (long) total + 99) / 100) : value;
    }

    public int roundedDown(int total) {
        return percent ? (int) (value * (long) total / 100) : value;
    }

    @JsonValue
    @Override
    public String toString() {
        return value + (percent ? "%" : "");
    }
}
