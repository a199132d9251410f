package dev.upshift.model.kube;

import dev.upshift.model.Names;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.Unread;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a cluster holds besides its nodes and workloads, boiled down to what rules ask about.
 *
 * @param deprecatedCalls as the API server counts them: its {@code kind} is the resource's name in URLs
 * @param unread parts of a source that could be listed but not understood, such as one Helm release
 */
public record Inventory(
        List<ApiUse> apiUses,
        List<ObjectRef> deprecatedCalls,
        List<Trait> traits,
        List<HelmRelease> releases,
        List<Webhook> webhooks,
        List<Autoscaler> autoscalers,
        List<Unread> unread) {

    public static final Inventory EMPTY = new Builder().build();

    /** Each can be read, or denied, on its own. */
    public enum Part {
        WORKLOADS,
        NETWORKING,
        ACCESS,
        STORAGE,
        POLICIES,
        EXTENSIONS,
        WEBHOOKS,
        AUTOSCALERS,
        NODES,
        TOKEN_SECRETS,
        HELM_RELEASES,
        METRICS;

        public Source source() {
            return switch (this) {
                case HELM_RELEASES -> Source.of(Source.Type.HELM);
                case METRICS -> Source.of(Source.Type.METRIC);
                default -> Source.of(Source.Type.OBJECTS, Names.of(this));
            };
        }
    }

    /** The revision that the next {@code helm upgrade} would read. */
    public record HelmRelease(
            String namespace, String name, int revision, String chart, String chartVersion, String appVersion) {
        public ObjectRef ref() {
            return ObjectRef.of("HelmRelease", namespace, name);
        }
    }

    /**
     * An admission webhook that fails closed, and is served by pods of the cluster.
     *
     * @param guardsPods it is asked about new pods, evictions or nodes
     * @param guardsRestart it is asked about what a cluster with no nodes needs to start again: its own pods, those of
     *     {@code kube-system}, nodes or leases
     */
    public record Webhook(
            ObjectRef configuration,
            String name,
            String namespace,
            LabelSelector pods,
            boolean guardsPods,
            boolean guardsRestart) {}

    public record Autoscaler(ObjectRef target, int minReplicas) {}

    public Stream<Trait> traits(Trait.Kind kind) {
        return traits.stream().filter(trait -> trait.kind() == kind);
    }

    public static final class Builder {
        private final List<ApiUse> apiUses = new ArrayList<>();
        private final List<ObjectRef> deprecatedCalls = new ArrayList<>();
        private final List<Trait> traits = new ArrayList<>();
        private final List<HelmRelease> releases = new ArrayList<>();
        private final List<Webhook> webhooks = new ArrayList<>();
        private final List<Autoscaler> autoscalers = new ArrayList<>();
        private final List<Unread> unread = new ArrayList<>();

        public void add(ApiUse use) {
            apiUses.add(use);
        }

        public void add(Trait trait) {
            traits.add(trait);
        }

        public void add(HelmRelease release) {
            releases.add(release);
        }

        public void add(Webhook webhook) {
            webhooks.add(webhook);
        }

        public void add(Autoscaler autoscaler) {
            autoscalers.add(autoscaler);
        }

        public void add(Unread part) {
            unread.add(part);
        }

        public void addDeprecatedCall(ObjectRef resource) {
            deprecatedCalls.add(resource);
        }

        public void addAll(Inventory other) {
            apiUses.addAll(other.apiUses);
            deprecatedCalls.addAll(other.deprecatedCalls);
            traits.addAll(other.traits);
            releases.addAll(other.releases);
            webhooks.addAll(other.webhooks);
            autoscalers.addAll(other.autoscalers);
            unread.addAll(other.unread);
        }

        public Inventory build() {
            return new Inventory(
                    List.copyOf(apiUses),
                    List.copyOf(deprecatedCalls),
                    List.copyOf(traits),
                    List.copyOf(releases),
                    List.copyOf(webhooks),
                    List.copyOf(autoscalers),
                    List.copyOf(unread));
        }
    }
}
