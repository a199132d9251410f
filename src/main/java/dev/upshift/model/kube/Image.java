package dev.upshift.model.kube;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.upshift.model.Version;
import java.util.Optional;

/** A container image reference, such as {@code registry/eks/coredns:v1.11.4-eksbuild.2}. */
public record Image(@JsonValue String reference) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Image {}

    /** Registry and path, without tag or digest. */
    public String repository() {
        String named = withoutDigest();
        return named.substring(0, tagStart(named).orElse(named.length()));
    }

    /** The last part of the path, which stays the same in every mirror. */
    public String shortName() {
        String repository = repository();
        return repository.substring(repository.lastIndexOf('/') + 1);
    }

    /** Empty when the image has no tag, or one that is not a version. */
    public Optional<Version> version() {
        String named = withoutDigest();
        return tagStart(named).flatMap(colon -> Version.tryParse(named.substring(colon + 1)));
    }

    private String withoutDigest() {
        int at = reference.indexOf('@');
        return at < 0 ? reference : reference.substring(0, at);
    }

    private static Optional<Integer> tagStart(String named) {
        int colon = named.lastIndexOf(':');
        return colon > named.lastIndexOf('/') ? Optional.of(colon) : Optional.empty();
    }

    @Override
    public String toString() {
        return reference;
    }
}
