package dev.upshift.policy;

import dev.upshift.model.Digests;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.snapshot.Snapshot;
import java.util.Optional;
import java.util.stream.Stream;

/** The copy of a managed node group that serves as its canary: its name, and what would keep EKS from creating it. */
public record TemporaryNodegroup(Nodegroup original, Snapshot snapshot) {
    private static final String SUFFIX = "-upshift-canary";
    private static final int LONGEST_NAME = 63;
    private static final int HASH_LENGTH = 8;
    private static final int MOST_TAGS = 50;
    private static final int DEFAULT_NODEGROUP_QUOTA = 30;

    public String name() {
        String name = original.name();
        int room = LONGEST_NAME - SUFFIX.length();
        return (name.length() <= room
                        ? name
                        : name.substring(0, room - HASH_LENGTH)
                                + Digests.sha256(name).substring(0, HASH_LENGTH))
                + SUFFIX;
    }

    /** @param tagsFrom the node group itself, or the one that it will replace */
    public Stream<Finding> obstacles(String tagsFrom) {
        return Stream.of(capacityType(), nameTaken(), tags(tagsFrom), quota()).flatMap(Optional::stream);
    }

    /** A blocker whose fix ends with the way to go on without this canary. */
    public Finding refusal(String key, String why, String fix) {
        return Finding.blocker(RuleId.CANARY_IMPOSSIBLE)
                .about(original.ref())
                .keyedBy(key)
                .saying(
                        "Node group " + original.name() + " cannot have a canary: " + why,
                        "%sTo update it without one, set nodegroups.%s.canary to 0, and size the other canaries in the settings instead of with --canary."
                                .formatted(fix.isEmpty() ? "" : fix + " ", original.name()));
    }

    private Optional<Finding> capacityType() {
        return switch (original.market()) {
            case ON_DEMAND, SPOT -> Optional.empty();
            case CAPACITY_BLOCK ->
                Optional.of(
                        refusal("capacity", "it runs in a Capacity Block, which has a fixed number of instances.", ""));
            case UNKNOWN ->
                Optional.of(refusal(
                        "capacity",
                        "this Upshift version does not know its capacity type, and so cannot copy it.",
                        ""));
        };
    }

    private Optional<Finding> nameTaken() {
        boolean leftOver = snapshot.detailsOrUnknown()
                .group(name())
                .filter(GroupDetail::hasTemporaryTag)
                .isPresent();
        return snapshot.eks()
                .nodegroup(name())
                .map(taken -> leftOver
                        ? refusal(
                                "name",
                                "an earlier run has left its canary " + name() + " behind.",
                                "Run 'upshift doctor', which says how to remove it.")
                        : refusal("name", "another node group has the name " + name() + ".", ""));
    }

    private Optional<Finding> tags(String nodegroup) {
        return snapshot.detailsOrUnknown()
                .group(nodegroup)
                .filter(detail -> detail.forTemporaryCopy().tags().size() > MOST_TAGS)
                .map(detail -> refusal(
                        "tags",
                        "it has " + MOST_TAGS + " tags, which is EKS's limit, and the copy needs one more.",
                        "Remove one of its tags."));
    }

    /** The quota is not read. A cluster with more node groups than the default shows that it has been raised. */
    private Optional<Finding> quota() {
        return snapshot.eks().nodegroups().size() != DEFAULT_NODEGROUP_QUOTA
                ? Optional.empty()
                : Optional.of(
                        Finding.warning(RuleId.NODEGROUP_QUOTA)
                                .about(ObjectKind.CLUSTER.named(
                                        snapshot.cluster().name()))
                                .saying(
                                        "The cluster has %d managed node groups, which is EKS's default quota, and a canary is one more. Unless the quota has been raised, the run will stop at the first canary."
                                                .formatted(DEFAULT_NODEGROUP_QUOTA),
                                        "Check the EKS quota 'Managed node groups per cluster' in Service Quotas before you apply."));
    }
}
