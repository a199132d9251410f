package dev.upshift.model.settings;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.upshift.model.ObjectRef;
import java.util.regex.Pattern;

/** {@code Kind/name} or {@code Kind/namespace/name}, in which {@code *} is any run of characters. Case is ignored. */
public record ObjectPattern(@JsonValue String text) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public ObjectPattern {
        if (!text.equals("*") && !text.matches("[^/\\s]+/\\S.*")) {
            throw new IllegalArgumentException("'" + text + "' is not of the form Kind/name or Kind/namespace/name");
        }
    }

    public boolean matches(ObjectRef object) {
        return Pattern.compile(NamePatterns.regexOf(text), Pattern.CASE_INSENSITIVE)
                .matcher(object.kind() + "/" + object.path())
                .matches();
    }
}
