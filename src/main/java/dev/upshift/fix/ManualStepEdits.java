package dev.upshift.fix;

import dev.upshift.catalog.Catalog;
import dev.upshift.check.components.PinnedComponent;
import dev.upshift.manifest.Scan;
import dev.upshift.manifest.pins.EksctlCluster;
import dev.upshift.manifest.pins.Pin;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import dev.upshift.model.Words;
import dev.upshift.model.controller.Installation;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.policy.controller.InstalledComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes the edits of the manual steps whose turn has come.
 *
 * @param remaining the steps of the first unfinished stage that are not done, in order
 */
public record ManualStepEdits(Plan plan, List<Step> remaining, Snapshot snapshot, Catalog catalog, Settings settings) {
    public void addTo(Patch patch, Scan scan) {
        List<EksctlCluster> configs = scan.pins().eksctlClusters().stream()
                .filter(file -> EksctlEdits.describes(file, plan.origin()))
                .toList();
        List<Goal> inConfigs = new ArrayList<>();
        for (Step step : remaining) {
            if (!(step.action() instanceof Action.Handoff manual)) {
                continue;
            }
            Optional<StepId> earlier = firstUnfinishedBefore(step);
            if (earlier.isPresent()) {
                patch.leaveForLater(
                        subjectOf(step),
                        "Its turn comes after " + earlier.get()
                                + ". Run this again when 'upshift apply' pauses for it.");
            } else if (manual.owner() == Owner.EKSCTL
                    && configs.stream().anyMatch(file -> EksctlEdits.holds(file, manual.goal()))) {
                inConfigs.add(manual.goal());
            } else {
                edit(step, manual, patch, scan);
            }
        }
        configs.forEach(new EksctlEdits(plan, snapshot.eks(), inConfigs, patch)::update);
    }

    private Optional<StepId> firstUnfinishedBefore(Step step) {
        Set<StepId> needed = step.ancestorsAmong(plan.steps());
        return remaining.stream().map(Step::id).filter(needed::contains).findFirst();
    }

    private void edit(Step step, Action.Handoff manual, Patch patch, Scan scan) {
        ChartEdits charts = new ChartEdits(scan.pins().versions(), patch);
        if (manual.goal() instanceof Goal.ComponentAt goal && !isMigration(goal)) {
            onlyOne(step, candidates(goal.name(), manual.owner(), scan), PinnedComponent::pin, patch)
                    .filter(pinned -> !hasReached(pinned, goal.version()))
                    .ifPresent(pinned -> raise(pinned, goal.version(), charts));
        } else if (manual.goal() instanceof Goal.AppAt goal) {
            List<Pin> found = scan.pins().versions().stream()
                    .filter(pin -> pin.release().name().equals(goal.release().name()))
                    .toList();
            Predicate<Version> isEnough = written ->
                    goal.version().asVersion().filter(written::isAtLeast).isPresent();
            onlyOne(step, found, pin -> pin, patch)
                    .filter(pin ->
                            PinnedComponent.exactVersionOf(pin).filter(isEnough).isEmpty())
                    .ifPresent(pin -> charts.set(
                            pin.object().toString(),
                            List.of(pin),
                            ChartEdits.spelledLike(pin, goal.version().text()),
                            List.of()));
        } else {
            String edit = manual.edit().stream().map(String::strip).collect(Collectors.joining(" "));
            patch.leaveToUser(subjectOf(step), "It is not a change of a pinned chart version. " + edit);
        }
    }

    /** The only pin under the paths may still be another cluster's. */
    private void raise(PinnedComponent pinned, Version goal, ChartEdits charts) {
        Optional<Version> running = installed(pinned.id()).map(InstalledComponent::version);
        if (running.isPresent()
                && pinned.release()
                        .filter(release ->
                                !release.minorRelease().equals(running.get().minorRelease()))
                        .isPresent()) {
            charts.patch()
                    .leave(
                            pinned.pin().version().place(),
                            ChartEdits.subjectOf(pinned),
                            "It pins release %s, but the cluster runs %s. It may belong to another cluster, or not have been synced."
                                    .formatted(pinned.release().orElseThrow(), running.get()),
                            true);
        } else {
            charts.raise(pinned, goal, List.of());
        }
    }

    /** A release that every route must stop at needs changes to manifests or permissions as well. */
    private boolean isMigration(Goal.ComponentAt goal) {
        Optional<Version> running = installed(goal.name()).map(InstalledComponent::version);
        return running.flatMap(from -> catalog.controllers()
                        .named(goal.name())
                        .map(known -> known.crossed(from, goal.version()).values().stream()
                                .anyMatch(minor -> minor.stop() != null)))
                .orElse(false);
    }

    private static boolean hasReached(PinnedComponent pinned, Version goal) {
        return pinned.release().filter(release -> !release.precedes(goal)).isPresent();
    }

    /** The pins that fit what the cluster shows about how the component gets there. */
    private List<PinnedComponent> candidates(String component, Owner owner, Scan scan) {
        Optional<Installation> installation = installed(component)
                .flatMap(
                        found -> snapshot.detailsOrUnknown().controllersOrNone().installationOf(found.object()));
        Optional<ObjectRef> deliverer = installation.map(Installation::deliveredBy);
        List<String> folders = installation.map(Installation::delivery).stream()
                .flatMap(delivery ->
                        Stream.concat(Stream.ofNullable(delivery.definedIn()), delivery.manifests().stream()))
                .map(folder -> folder.path().replaceAll("^\\.?/|/$", ""))
                .toList();
        List<PinnedComponent> found = PinnedComponent.allIn(scan.pins().versions(), catalog, settings).stream()
                .filter(pinned -> pinned.id().equals(component)
                        && mayRead(owner, pinned.pin().form()))
                .filter(pinned -> deliverer
                        .filter(object -> isOtherThan(object, pinned.pin().object()))
                        .isEmpty())
                .toList();
        // Where a chart is pinned, the images beside it are what it rendered.
        found = narrowed(found, pinned -> !pinned.isImage());
        return narrowed(found, pinned -> folders.stream().anyMatch(folder -> isIn(folder, pinned.pin())));
    }

    /** A repository often has a second pin, for the tool that installs a component once, before GitOps takes over. */
    private static boolean mayRead(Owner owner, Pin.Form form) {
        return switch (owner) {
            case TERRAFORM -> form == Pin.Form.TERRAFORM;
            case ARGO_CD -> form != Pin.Form.FLUX && form != Pin.Form.TERRAFORM;
            case FLUX -> form == Pin.Form.FLUX || form == Pin.Form.CHART_DEPENDENCY || form == Pin.Form.IMAGE;
            default -> true;
        };
    }

    private static boolean isOtherThan(ObjectRef deliverer, ObjectRef declared) {
        return deliverer.kind().equals(declared.kind()) && !deliverer.name().equals(declared.name());
    }

    private static boolean isIn(String folder, Pin pin) {
        return ("/" + pin.version().file()).contains("/" + folder + "/");
    }

    private Optional<InstalledComponent> installed(String component) {
        return Optional.ofNullable(
                InstalledComponent.oldestIn(snapshot, catalog).get(component));
    }

    /** The choice never depends on the pinned versions. Otherwise a second run would edit another cluster's pin. */
    private <T> Optional<T> onlyOne(Step step, List<T> candidates, Function<T, Pin> pinOf, Patch patch) {
        List<T> own = narrowed(candidates, candidate -> namesCluster(pinOf.apply(candidate)));
        if (own.size() == 1) {
            return Optional.of(own.get(0));
        }
        List<String> places = own.stream()
                .map(pinOf)
                .map(pin -> pin.version().file() + ":" + pin.version().line())
                .toList();
        patch.leaveToUser(
                subjectOf(step),
                own.isEmpty()
                        ? "No file under these paths pins the version that this cluster runs. 'upshift show' prints the edit."
                        : "It is pinned in " + Words.some(places) + ". Give only the path that belongs to the cluster "
                                + plan.origin().clusterName() + ".");
        return Optional.empty();
    }

    private boolean namesCluster(Pin pin) {
        String cluster = plan.origin().clusterName();
        return pin.release().cluster().equals(cluster)
                || pin.release().cluster().equals(plan.origin().clusterArn())
                || isIn(cluster, pin);
    }

    private static <T> List<T> narrowed(List<T> all, Predicate<T> preferred) {
        return all.stream().anyMatch(preferred) ? all.stream().filter(preferred).toList() : all;
    }

    private static String subjectOf(Step step) {
        return "Step " + step.id();
    }
}
