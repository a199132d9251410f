package dev.upshift.proof;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.sandbox.spec.Quirks;
import java.util.List;
import java.util.Map;

/**
 * A cluster and an upgrade of it that a plan exists for. Its text is enough to make it again.
 *
 * @param parallel how many groups, add-ons and restarts may change at once
 */
record Scenario(
        Journey journey,
        List<Group> groups,
        Map<String, AddonState> addons,
        Map<Compute, Integer> otherNodeLags,
        Apps apps,
        Quirks quirks,
        int parallel) {

    record Journey(KubeVersion from, KubeVersion to, Strategy strategy, Settings.Builds builds) {}

    /** {@code widened} asks for a bracket around each roll. */
    record Group(GroupKind kind, int nodes, int lag, boolean widened) {}

    enum GroupKind {
        PLAIN,
        GPU,
        BOTTLEROCKET,
        MINIMAL_SURGE,
        LAUNCH_TEMPLATE,
        CUSTOM_AMI,
        CUSTOM_TEMPLATE,
        TERRAFORM_OWNED
    }

    record AddonState(Management management, Age age) {}

    enum Management {
        MANAGED,
        MANAGED_AND_EDITED,
        SELF_MANAGED,
        SELF_MANAGED_AND_EDITED,
        ABSENT
    }

    /** Among the builds for the first version; {@code STALE} is the oldest for the version before. */
    enum Age {
        DEFAULT,
        NEWEST,
        OLDEST,
        STALE
    }

    record Apps(int replicas, Budget budget, Fargate fargate) {}

    enum Budget {
        NONE,
        ONE_AWAY,
        ONE_STAYS,
        HALF_AWAY
    }

    enum Fargate {
        NONE,
        DEPLOYMENT,
        STATEFUL_SET,
        WITH_BUDGET,
        WITH_EMPTY_DIR
    }
}
