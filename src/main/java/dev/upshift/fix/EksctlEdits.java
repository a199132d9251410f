package dev.upshift.fix;

import dev.upshift.manifest.pins.EksctlCluster;
import dev.upshift.manifest.tree.Field;
import dev.upshift.model.VersionKey;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Brings a cluster's eksctl file up to date. With a file that is behind the cluster, eksctl would ask for a rollback.
 *
 * @param next the goals of the manual steps that are made in this file; they come before what the cluster runs
 */
record EksctlEdits(Plan plan, Snapshot.Eks eks, List<Goal> next, Patch patch) {
    static boolean describes(EksctlCluster file, Origin cluster) {
        return file.name().equals(cluster.clusterName())
                && (file.region().isEmpty() || file.region().equals(cluster.region()));
    }

    /** Whether the file has a version that the goal can be written to. */
    static boolean holds(EksctlCluster file, Goal goal) {
        return goal.bare() instanceof Goal.AddonAt wanted
                ? file.addons().stream()
                        .anyMatch(addon -> addon.name().equals(wanted.name()) && isPinned(addon.version()))
                : goal.bare() instanceof Goal.ControlPlaneAt && isPinned(file.version());
    }

    void update(EksctlCluster file) {
        set(
                "Cluster " + file.name(),
                file.version(),
                goals(Goal.ControlPlaneAt.class)
                        .map(Goal.ControlPlaneAt::version)
                        .findFirst()
                        .orElse(eks.cluster().version()),
                List.of());
        file.addons().forEach(this::update);
        for (EksctlCluster.Nodegroup group : file.nodegroups()) {
            eks.nodegroup(group.name()).ifPresent(running -> {
                String subject = "Node group " + group.name();
                Optional.ofNullable(running.releaseVersion())
                        .filter(release -> !running.amiType().isCustom())
                        .ifPresent(release -> set(subject, group.releaseVersion(), release, List.of()));
                Optional.ofNullable(running.launchTemplate())
                        .filter(template -> template.id().equals(group.templateId()))
                        .ifPresent(template -> set(subject, group.templateVersion(), template.version(), List.of()));
            });
        }
    }

    private void update(EksctlCluster.Addon addon) {
        String subject = "Add-on " + addon.name();
        List<String> notes = addon.preservesEdits()
                ? List.of()
                : List.of("Set resolveConflicts to preserve, or the update may overwrite its custom settings.");
        goals(Goal.AddonAt.class)
                .filter(goal -> goal.name().equals(addon.name()))
                .findFirst()
                .ifPresentOrElse(
                        goal -> set(subject, addon.version(), goal.version(), notes),
                        () -> eks.addon(addon.name())
                                .ifPresent(running -> set(subject, addon.version(), running.version(), List.of())));
    }

    /** A file that is ahead of the cluster holds someone's next change, so only a rollback lowers a version. */
    private void set(String subject, Field field, Object version, List<String> notes) {
        String wanted = version.toString();
        if (!isPinned(field) || wanted.equals(field.value())) {
            return;
        }
        boolean ahead = VersionKey.of(wanted)
                .flatMap(key -> VersionKey.of(field.value()).map(written -> written.compareTo(key) > 0))
                .orElse(false);
        if (ahead && plan.direction() == Direction.UP) {
            patch.leave(
                    field.place(),
                    subject,
                    "The file has " + field.value() + ", which is ahead of " + wanted + ".",
                    false);
        } else {
            patch.add(FieldChange.of(subject, field, wanted, notes));
        }
    }

    /** Words such as {@code latest} and {@code auto} follow the cluster by themselves. */
    private static boolean isPinned(Field field) {
        return field.value().matches("v?\\d[\\w.+-]*");
    }

    private <G extends Goal> Stream<G> goals(Class<G> kind) {
        return next.stream().map(Goal::bare).filter(kind::isInstance).map(kind::cast);
    }
}
