package dev.upshift.policy;

import static java.util.stream.Collectors.joining;

import dev.upshift.model.Finding;
import dev.upshift.model.Names;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.OutsideOwner;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Finds the resources that eksctl, CloudFormation, the CDK, Crossplane or ACK owns, and says what that owner will do. */
public final class OutsideOwners {

    private OutsideOwners() {}

    /** One owner's resources, the cluster first. */
    public record Holding(Owner owner, List<ObjectRef> resources, Set<String> stacks) {
        /** @param values what to set in the owner's code, for each resource */
        public Finding warning(List<String> values) {
            String names = resources.stream().map(ObjectRef::toString).collect(joining(", "));
            String in = stacks.isEmpty() ? "" : " (stack " + String.join(", ", stacks) + ")";
            return Finding.warning(RuleId.OWNED_ELSEWHERE)
                    .about(resources.get(0))
                    .keyedBy(Names.of(owner))
                    .saying(
                            "%s: owned by %s%s. %s".formatted(names, owner.title(), in, whatItDoesNext()),
                            precaution() + "Afterwards set " + String.join("; ", values) + ".");
        }

        private String whatItDoesNext() {
            return switch (owner) {
                case EKSCTL ->
                    "With the old config file, 'eksctl upgrade cluster' asks EKS for the old version, and the node groups' stacks go stale.";
                case CDK ->
                    "Its code keeps the old version, and a later deploy that changes these resources can send that to EKS.";
                case CROSSPLANE ->
                    "It asks EKS for the version in its spec by itself, which can roll back an upgrade automatically.";
                case ACK ->
                    "Within 10 hours it sends a node group the version in its spec, and marks a cluster that is ahead of its spec as failed.";
                default ->
                    "The stack keeps the old version, so its next update that changes these resources can fail, or send that version to EKS.";
            };
        }

        private String precaution() {
            return switch (owner) {
                case CROSSPLANE ->
                    "Before you apply, annotate these resources with crossplane.io/paused=true, and keep that until their specs are right. ";
                case ACK ->
                    "Before you apply, scale ACK's EKS controller to zero, and leave it there until the specs are right. ";
                default -> "";
            };
        }
    }

    /** A resource that the settings name under {@code owners} is left out: the user has decided who changes it. */
    public static List<Holding> of(Snapshot snapshot, Settings settings) {
        Map<ObjectRef, OutsideOwner> groups = new TreeMap<>();
        snapshot.detailsOrUnknown()
                .groups()
                .forEach(group -> OutsideOwner.of(group.tags())
                        .ifPresent(owner ->
                                groups.put(NodeSet.nodegroup(group.nodegroup()).ref(), owner)));
        Map<ObjectRef, OutsideOwner> owned = new LinkedHashMap<>();
        // The CDK creates its classic cluster from a Lambda function, so only the node groups have the stack's tags.
        OutsideOwner.of(snapshot.cluster().tags())
                .or(() -> groups.values().stream()
                        .filter(group -> group.owner() == Owner.CDK)
                        .findFirst())
                .ifPresent(owner -> owned.put(snapshot.cluster().ref(), owner));
        owned.putAll(groups);
        owned.keySet().removeIf(resource -> settings.ownerOf(resource).isPresent());
        Map<Owner, Holding> holdings = new LinkedHashMap<>();
        owned.forEach((resource, by) -> {
            Holding holding = holdings.computeIfAbsent(
                    by.owner(), owner -> new Holding(owner, new ArrayList<>(), new TreeSet<>()));
            holding.resources().add(resource);
            // eksctl's users never touch its stacks.
            if (by.stack() != null && by.owner() != Owner.EKSCTL) {
                holding.stacks().add(by.stack());
            }
        });
        return List.copyOf(holdings.values());
    }
}
