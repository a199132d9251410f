package dev.upshift.model.controller;

import dev.upshift.model.KubeVersion;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The AMI selection of an EC2NodeClass: its {@code amiFamily} and {@code amiSelectorTerms}, as they are written. */
public record AmiChoice(@Nullable String family, List<JsonNode> terms) {
    /** Such as {@code al2023@latest}. Only an alias follows the control plane's version. */
    public record Alias(String system, String release) {
        public boolean isPinned() {
            return !release.equals("latest");
        }

        /** The public SSM parameter in which Karpenter looks up the plain x86 AMI of a pinned release. */
        public Optional<String> parameterFor(KubeVersion version) {
            String eks = "/aws/service/eks/optimized-ami/" + version;
            return switch (system) {
                case "al2023" ->
                    Optional.of(
                            "%s/amazon-linux-2023/x86_64/standard/amazon-eks-node-al2023-x86_64-standard-%s-%s/image_id"
                                    .formatted(eks, version, release));
                case "al2" ->
                    Optional.of("%s/amazon-linux-2/amazon-eks-node-%s-%s/image_id".formatted(eks, version, release));
                case "bottlerocket" ->
                    Optional.of("/aws/service/bottlerocket/aws-k8s-%s/x86_64/%s/image_id"
                            .formatted(version, release.replaceFirst("^v", "")));
                default -> Optional.empty();
            };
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
