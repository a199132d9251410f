package dev.upshift.check.drain;

import static java.util.stream.Collectors.toSet;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.Roll;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Trait;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Karpenter honours its own mark, and is held up by it. A managed group's roll honours neither mark. */
@AutoService(Explained.class)
public final class DoNotDisrupt implements Rule {
    private static final String ID = "do-not-disrupt";
    private static final String MARK = "karpenter.sh/do-not-disrupt";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.DRAINING.rule(
                ID,
                "Karpenter does not replace a node that has its mark, or a pod with it. A managed group's"
                        + " roll ignores the marks, and evicts the pod.",
                "Take the mark off for the upgrade, or let the work end first."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OUR_DRAIN, Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(Roll roll, Evidence evidence) {
        Predicate<Pod> marked =
                pod -> pod.spec().has(PodSpec.Mark.DO_NOT_DISRUPT) || pod.spec().has(PodSpec.Mark.NOT_SAFE_TO_EVICT);
        Stream<Finding> pods = Evictees.judge(roll, evidence, marked, (owner, found) -> judge(owner, found, roll));
        Set<String> nodes = Evictees.isByKarpenter(roll)
                ? evidence.nodesOf(roll.nodes()).stream().map(Node::name).collect(toSet())
                : Set.of();
        return Stream.concat(
                pods,
                evidence.inventory()
                        .traits(Trait.Kind.DO_NOT_DISRUPT_NODE)
                        .filter(trait -> nodes.contains(trait.object().name()))
                        .map(trait -> Finding.blocker(ID)
                                .about(trait.object())
                                .saying(
                                        trait.object() + " is marked " + MARK + ", so it is never replaced.",
                                        "Take the annotation off.")));
    }

    private static Finding judge(ObjectRef owner, List<Pod> pods, Roll roll) {
        boolean karpenters = pods.get(0).spec().has(PodSpec.Mark.DO_NOT_DISRUPT);
        String marked = Evictees.describe(owner, pods) + " is marked " + (karpenters ? MARK : "safe-to-evict=false");
        if (karpenters && Evictees.isByKarpenter(roll)) {
            // A Job ends, and its node is replaced then.
            return Finding.of(ID, owner.kind().equals("Job") ? Severity.WARNING : Severity.BLOCKER)
                    .about(owner)
                    .saying(
                            marked + ", which holds up " + roll.nodes() + ".",
                            "Take the annotation off for the upgrade, or move the pods yourself.");
        }
        return Finding.warning(ID)
                .about(owner)
                .saying(
                        marked + ", but a drain of " + roll.nodes() + " evicts it all the same.",
                        "Let its work end first, or guard it with a budget.");
    }
}
