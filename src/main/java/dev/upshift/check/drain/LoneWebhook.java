package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.Roll;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Finding;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Pod;
import dev.upshift.policy.Selectors;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A webhook that fails closed and has one pod refuses what it guards while that pod moves. */
@AutoService(Explained.class)
public final class LoneWebhook implements Rule {
    private static final String ID = "webhook-single-pod";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.DRAINING.rule(
                ID,
                "While its only pod moves, a webhook that fails closed refuses what it guards. It blocks"
                        + " if that is pods or nodes, since its own pod may then not come back.",
                "Give it a second replica on another node."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(Roll roll, Evidence evidence) {
        return evidence.inventory().webhooks().stream().flatMap(webhook -> judge(webhook, roll, evidence).stream());
    }

    private static Optional<Finding> judge(Inventory.Webhook webhook, Roll roll, Evidence evidence) {
        List<Pod> serving = evidence.snapshot().kubernetes().pods().stream()
                .filter(pod -> pod.namespace().equals(webhook.namespace())
                        && pod.isActive()
                        && pod.ready()
                        && Selectors.matches(webhook.pods(), pod.labels()))
                .toList();
        if (serving.size() != 1 || evidence.evictedBy(roll).noneMatch(serving.get(0)::equals)) {
            return Optional.empty();
        }
        String effect = webhook.guardsPods()
                ? "no pod that it guards can be made or evicted"
                : "the changes that it guards are refused";
        return Optional.of(Finding.of(ID, webhook.guardsPods() ? Severity.BLOCKER : Severity.WARNING)
                .about(webhook.configuration())
                .saying(
                        "Webhook %s fails closed, and its only pod, %s, is on %s. While that moves, %s."
                                .formatted(webhook.name(), serving.get(0).ref().path(), roll.nodes(), effect),
                        "Give it a second replica, on another node."));
    }
}
