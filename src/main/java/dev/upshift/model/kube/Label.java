package dev.upshift.model.kube;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A label with its value, written {@code key=value}. */
public record Label(String key, String value) {
    private static final Pattern FORM = Pattern.compile("((?:[a-z0-9.-]+/)?[A-Za-z0-9][\\w.-]*)=([\\w.-]*)");

    @JsonCreator
    public static Label parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a label such as example.com/pool=apps");
        }
        return new Label(form.group(1), form.group(2));
    }

    public static Label ofNodegroup(String name) {
        return new Label(Node.NODEGROUP_LABEL, name);
    }

    public LabelSelector.Requirement asRequirement() {
        return new LabelSelector.Requirement(key, LabelSelector.Operator.IN, List.of(value));
    }

    @JsonValue
    @Override
    public String toString() {
        return key + "=" + value;
    }
}
