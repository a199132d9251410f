package dev.upshift.model.controller;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** How an EC2NodeClass finds its AMIs: its {@code amiFamily} and {@code amiSelectorTerms}, as they are written. */
public record AmiChoice(@Nullable String family, List<JsonNode> terms) {
    /** Such as {@code al2023@latest}. Only an alias follows the control plane's version. */
    public record Alias(String system, String release) {
        public boolean isPinned() {
            return !release.equals("latest");
        }

        @Override
        public String toString() {
            return system + "@" + release;
        }
    }

    public Optional<Alias> alias() {
        return terms.stream()
                .map(term -> term.path("alias").asString("").split("@", 2))
                .filter(parts -> parts.length == 2)
                .map(parts -> new Alias(parts[0], parts[1]))
                .findFirst();
    }

    public boolean isBottlerocket() {
        return alias().map(Alias::system).orElse(String.valueOf(family)).equalsIgnoreCase("bottlerocket");
    }
}
