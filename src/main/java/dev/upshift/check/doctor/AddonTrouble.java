package dev.upshift.check.doctor;

import dev.upshift.check.Evidence;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.snapshot.Symptoms;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Diagnoses add-on updates that are stuck or have failed. */
record AddonTrouble(Symptoms symptoms, Evidence evidence) {
    Stream<Finding> findings() {
        return evidence.snapshot().eks().addons().stream()
                .filter(addon -> addon.status() != Status.ACTIVE)
                .flatMap(addon -> judge(addon).stream());
    }

    private Optional<Finding> judge(Addon addon) {
        Stream<Issue> ofUpdate = symptoms.failureOf(UpdateSubject.addon(addon.name())).stream()
                .flatMap(update -> update.errors().stream());
        List<Issue> issues = Stream.concat(ofUpdate, addon.healthIssues().stream())
                .distinct()
                .toList();
        String state = "Add-on " + addon.name() + " is " + addon.status();
        String describe = "'aws eks describe-addon --cluster-name %s --addon-name %s'"
                .formatted(evidence.snapshot().cluster().name(), addon.name());
        if (issues.stream().anyMatch(issue -> issue.code().equals("ConfigurationConflict"))) {
            return Optional.of(Finding.blocker(RuleId.ADDON_CONFLICT)
                    .about(addon.ref())
                    .saying(
                            state + ", in conflict with edits made in the cluster" + Issue.reporting(issues),
                            "Move the edits into its configuration values, which " + describe
                                    + " shows, or undo them. Then apply the plan again."));
        }
        if (evidence.snapshot().wasRead(Source.Type.NODES)
                && evidence.schedulableNodes().findAny().isEmpty()) {
            return Optional.of(
                    Finding.blocker(RuleId.ADDON_HAS_NO_NODES)
                            .about(addon.ref())
                            .saying(
                                    state + ", and the cluster has no node that could run its pods.",
                                    "During an offline upgrade, apply the plan again, or with --abandon. Otherwise scale a group up with 'aws eks update-nodegroup-config'."));
        }
        if (issues.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(Finding.blocker(RuleId.ADDON_UNHEALTHY)
                .about(addon.ref())
                .saying(state + Issue.reporting(issues), "Check its pods, and the output of " + describe + "."));
    }
}
