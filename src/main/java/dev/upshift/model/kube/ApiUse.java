package dev.upshift.model.kube;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import org.jspecify.annotations.Nullable;

/**
 * Evidence that someone uses an API version.
 *
 * @param object with that version as its {@code apiVersion}
 * @param holder the object or Terraform block in which it is written, if it is written inside one
 */
public record ApiUse(
        ObjectRef object,
        Source source,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable ObjectRef holder) {
    public ApiUse(ObjectRef object, Source source) {
        this(object, source, null);
    }

    public String apiVersion() {
        return requireNonNullElse(object.apiVersion(), "");
    }
}
