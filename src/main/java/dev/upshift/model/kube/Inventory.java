package dev.upshift.model.kube;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.Names;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's objects other than nodes and workloads, reduced to the facts that rules need.
 *
 * @param deprecatedCalls as the API server counts them: its {@code kind} is the resource's name in URLs
 * @param unread parts of a source that could be listed but not understood, such as one Helm release
 * @param checkedApis the old API versions of components whose objects were all listed. For any other, it is unknown
 *     whether objects use it.
 */
public record Inventory(
        List<ApiUse> apiUses,
        List<ObjectRef> deprecatedCalls,
        List<FeatureUsage> traits,
        List<HelmRelease> releases,
        List<Webhook> webhooks,
        List<Autoscaler> autoscalers,
        List<UnreadableSource> unread,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> checkedApis) {

    public static final Inventory EMPTY = new Builder().build();

    public Inventory withApiUses(List<ApiUse> others) {
        return new Inventory(others, deprecatedCalls, traits, releases, webhooks, autoscalers, unread, checkedApis);
    }

    public Inventory withTraits(List<FeatureUsage> others) {
        return new Inventory(apiUses, deprecatedCalls, others, releases, webhooks, autoscalers, unread, checkedApis);
    }

    public Inventory withReleases(List<HelmRelease> others) {
        return new Inventory(apiUses, deprecatedCalls, traits, others, webhooks, autoscalers, unread, checkedApis);
    }

    public Inventory withUnread(List<UnreadableSource> others) {
        return new Inventory(apiUses, deprecatedCalls, traits, releases, webhooks, autoscalers, others, checkedApis);
    }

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
            return ObjectKind.HELM_RELEASE.named(namespace, name);
        }
    }

    /**
     * An admission webhook that fails closed, and is served by pods of the cluster.
     *
     * @param guardsPods it is asked about new pods, evictions or nodes
     * @param guardsRestart it is asked about what a cluster with no nodes needs to start again: its own pods, those of
     *     {@code kube-system}, nodes or leases
     * @param optIn it is asked only about namespaces that have some label, and there may be none
     * @param intercepts null if it is asked about no write of an offline upgrade, and in a plan's steps
     */
    public record Webhook(
            ObjectRef configuration,
            String name,
            String namespace,
            LabelSelector pods,
            boolean guardsPods,
            boolean guardsRestart,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean optIn,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Interception intercepts) {

        public Webhook intercepting(@Nullable Interception asked) {
            return new Webhook(configuration, name, namespace, pods, guardsPods, guardsRestart, optIn, asked);
        }
    }

    public record Autoscaler(ObjectRef target, int minReplicas) {}

    public Stream<FeatureUsage> traits(FeatureUsage.Kind kind) {
        return traits.stream().filter(usage -> usage.kind() == kind);
    }

    public static final class Builder {
        private final List<ApiUse> apiUses = new ArrayList<>();
        private final List<ObjectRef> deprecatedCalls = new ArrayList<>();
        private final List<FeatureUsage> traits = new ArrayList<>();
        private final List<HelmRelease> releases = new ArrayList<>();
        private final List<Webhook> webhooks = new ArrayList<>();
        private final List<Autoscaler> autoscalers = new ArrayList<>();
        private final List<UnreadableSource> unread = new ArrayList<>();
        private final List<String> checkedApis = new ArrayList<>();

        public void add(ApiUse use) {
            apiUses.add(use);
        }

        public void add(FeatureUsage usage) {
            traits.add(usage);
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

        public void add(UnreadableSource part) {
            unread.add(part);
        }

        public void addDeprecatedCall(ObjectRef resource) {
            deprecatedCalls.add(resource);
        }

        public void addCheckedApi(String apiVersion) {
            checkedApis.add(apiVersion);
        }

        public void addAll(Inventory other) {
            apiUses.addAll(other.apiUses);
            deprecatedCalls.addAll(other.deprecatedCalls);
            traits.addAll(other.traits);
            releases.addAll(other.releases);
            webhooks.addAll(other.webhooks);
            autoscalers.addAll(other.autoscalers);
            unread.addAll(other.unread);
            checkedApis.addAll(other.checkedApis);
        }

        public Inventory build() {
            return new Inventory(
                    List.copyOf(apiUses),
                    List.copyOf(deprecatedCalls),
                    List.copyOf(traits),
                    List.copyOf(releases),
                    List.copyOf(webhooks),
                    List.copyOf(autoscalers),
                    List.copyOf(unread),
                    List.copyOf(checkedApis));
        }
    }
}
