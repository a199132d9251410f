package dev.upshift.model.kube;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;

/**
 * Evidence that someone uses an API version.
 *
 * @param object with that version as its {@code apiVersion}
 */
public record ApiUse(ObjectRef object, Source source) {
    public String apiVersion() {
        return requireNonNullElse(object.apiVersion(), "");
    }
}
