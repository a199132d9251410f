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

    /** With Docker Hub's address filled in, as the container runtime does. */
    public String qualifiedRepository() {
        String repository = repository().replaceFirst("^(index|registry-1)\\.docker\\.io/", "docker.io/");
        return repository.matches("(localhost|[^/]*[.:][^/]*)/.*") ? repository : "docker.io/" + repository;
    }

    /** Whether the repository ends with these parts of a path. After a leading {@code *}, with this text. */
    public boolean isNamed(String name) {
        return ("/" + repository()).endsWith(name.startsWith("*") ? name.substring(1) : "/" + name);
    }

    /** The tag that is pulled, which is {@code latest} unless another is given. Empty when a digest decides. */
    public Optional<String> tag() {
        return reference.contains("@")
                ? Optional.empty()
                : Optional.of(tagStart(reference)
                        .map(colon -> reference.substring(colon + 1))
                        .orElse("latest"));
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
