package dev.upshift.plan.planner.controller;

import dev.upshift.catalog.ControllerReleases;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.Version;
import dev.upshift.model.Words;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.policy.controller.InstalledComponent;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Turns the catalog's notes on each minor version of an upgrade into findings, and marks those that affect this
 * cluster.
 */
record ReleaseNotes(InstalledComponent installed, ControllerReleases.Controller controller, Draft draft) {
    void note(Version from, Version to) {
        controller.crossed(from, to).forEach((version, minor) -> {
            String release = installed.id() + " " + version;
            if (minor.replacesNodes() != null) {
                long nodes = draft.snapshot().kubernetes().nodes().stream()
                        .filter(node -> node.compute() == Compute.KARPENTER)
                        .count();
                draft.note(Finding.warning(RuleId.CONTROLLER_REPLACES_NODES)
                        .about(installed.object())
                        .keyedBy(release)
                        .saying(
                                release + " may replace all of Karpenter's nodes (" + nodes + " now). "
                                        + minor.replacesNodes(),
                                "The NodePool disruption budgets limit how fast that happens."
                                        + " Where the plan pauses drift for a NodePool, its nodes are not"
                                        + " replaced until their planned update."));
            }
            minor.notes().forEach(note -> draft.note(judge(release, note)));
            if (!minor.iam().isEmpty()) {
                String text = "Its role needs " + Words.list(minor.iam()) + ".";
                draft.note(judge(release, new ControllerReleases.Note(text, null, List.of())));
            }
        });
    }

    private Finding judge(String release, ControllerReleases.Note note) {
        List<String> signs = note.sign() == null
                ? List.of()
                : signsOf(note.sign(), note.terms()).distinct().sorted().toList();
        String unseen = note.sign() == null ? "" : " Nothing in this cluster appears to be affected.";
        String remark = signs.isEmpty() ? unseen : " This affects " + Words.some(signs) + ".";
        return Finding.of(RuleId.CONTROLLER_NOTE, signs.isEmpty() ? Severity.INFO : Severity.WARNING)
                .about(installed.object())
                .keyedBy(release + note.text())
                .saying(
                        release + ": " + note.text() + remark,
                        signs.isEmpty() ? "Check whether it concerns you." : "Fix that before you apply.");
    }

    private Stream<String> signsOf(ControllerReleases.Sign sign, List<String> terms) {
        ControllerState state = draft.index().controllers();
        return switch (sign) {
            case SELECTOR ->
                terms.stream().map(Label::parse).flatMap(this::askingFor).map(ObjectRef::toString);
            case METRIC -> {
                draft.relyOn(Source.Type.METRIC_USES);
                yield state.metricUses().stream()
                        .filter(use -> !Collections.disjoint(use.terms(), terms))
                        .map(use -> use.rule().toString());
            }
            case OPEN_RESERVATIONS -> {
                draft.relyOn(Source.Type.OPEN_RESERVATIONS);
                yield state.openReservations().stream().map(id -> "the open reservation " + id);
            }
            case BOTTLEROCKET -> classes(nodeClass -> nodeClass.amis().isBottlerocket());
            case BOTTLEROCKET_RAID0 -> classes(nodeClass -> nodeClass.amis().isBottlerocket() && nodeClass.raid0());
            case PLACEMENT_GROUPS -> classes(NodeClass::usesPlacementGroup);
            case GATEWAY_API ->
                state.crds().stream()
                        .filter(crd -> crd.name().equals("gateways.gateway.networking.k8s.io"))
                        .filter(crd -> crd.version() == null || crd.version().isBefore(Version.parse(terms.get(0))))
                        .map(crd -> "the Gateway API CRDs, which are at %s and must be upgraded by %s"
                                .formatted(
                                        Objects.toString(crd.version(), "an unknown version"),
                                        crd.owner() == Owner.UPSHIFT
                                                ? "you"
                                                : crd.owner().title()));
        };
    }

    /** A NodePool that allows only On-Demand instances is not affected, because it never launches another kind. */
    private Stream<ObjectRef> askingFor(Label label) {
        ClusterIndex index = draft.index();
        Stream<ObjectRef> templates = Stream.<PodTemplateOwner>concat(
                        index.snapshot().kubernetes().workloads().stream(), index.details().cronJobs().stream())
                .filter(one -> PlacementPatch.asksFor(one.template(), label))
                .map(PodTemplateOwner::ref);
        Stream<ObjectRef> pods = index.snapshot().kubernetes().pods().stream()
                .filter(pod -> PlacementPatch.asksFor(pod.spec(), label))
                .map(Pod::controllerOrSelf);
        Stream<ObjectRef> pools = index.controllers().nodePools().stream()
                .filter(pool -> pool.asks().contains(label) && !label.key().equals("karpenter.sh/capacity-type"))
                .map(NodePool::ref);
        return Stream.of(templates, pods, pools).flatMap(Function.identity());
    }

    private Stream<String> classes(Predicate<NodeClass> which) {
        return draft.index().controllers().nodeClasses().stream()
                .filter(which)
                .map(nodeClass -> nodeClass.ref().toString());
    }
}
