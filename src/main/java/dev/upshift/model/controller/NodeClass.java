package dev.upshift.model.controller;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An EC2NodeClass.
 *
 * @param problem Karpenter's reason why it is not Ready
 * @param published for a pinned alias, whether AWS has that AMI release for each later Kubernetes version
 */
public record NodeClass(
        String name,
        Owner owner,
        boolean ready,
        AmiChoice amis,
        boolean raid0,
        boolean usesPlacementGroup,
        @Nullable String problem,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Publication> published) {
    public record Publication(KubeVersion kubernetes, boolean exists) {}

    public NodeClass(
            String name, Owner owner, boolean ready, AmiChoice amis, boolean raid0, boolean usesPlacementGroup) {
        this(name, owner, ready, amis, raid0, usesPlacementGroup, null, List.of());
    }

    public ObjectRef ref() {
        return ObjectKind.EC2_NODE_CLASS.named(name);
    }

    /** Whether its pinned alias finds an AMI for the version. Empty if AWS was not asked, or did not answer. */
    public Optional<Boolean> hasAmiFor(KubeVersion version) {
        return published.stream()
                .filter(answer -> answer.kubernetes().equals(version))
                .map(Publication::exists)
                .findFirst();
    }

    public NodeClass with(AmiChoice other) {
        return new NodeClass(name, owner, ready, other, raid0, usesPlacementGroup, problem, published);
    }

    public NodeClass withPublished(List<Publication> answers) {
        return new NodeClass(name, owner, ready, amis, raid0, usesPlacementGroup, problem, answers);
    }
}
