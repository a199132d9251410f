package dev.upshift.sandbox.memory;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.ControllerReleases;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Version;
import dev.upshift.model.controller.Chart;
import dev.upshift.model.controller.Crd;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Reproduction;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.controller.StoredRelease;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.port.BackgroundCommand;
import dev.upshift.port.HelmPort;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.SandboxBehaviour;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Simulates Helm, for charts whose default values include the image. Every operation finishes immediately. */
record MemoryHelm(MemoryApi api, SandboxBehaviour conditions, Runnable settle) implements HelmPort.Writer {
    private static final BackgroundCommand SUCCEEDED = () -> Optional.of(new BackgroundCommand.Result(true, ""));

    @Override
    public void require(Chart chart) {
        if (shipping(chart).anyMatch(controller -> controller.isNewerThanKnown(chart.appVersion()))) {
            throw new UpshiftException(
                    Reason.BAD_CHART,
                    "The " + chart + " is not available: a sandbox has only the versions in Upshift's catalog.",
                    "Choose an earlier patch version.");
        }
    }

    @Override
    public List<JsonNode> crdFiles(Chart chart) {
        return crdsOf(chart)
                .<JsonNode>map(crd -> {
                    ObjectNode file = Json.MAPPER.createObjectNode();
                    file.putObject("metadata").put("name", crd.name());
                    file.putObject("spec").put("group", crd.group());
                    return file;
                })
                .toList();
    }

    @Override
    public Set<String> crdsRendered(Chart chart, ObjectNode values) {
        return crdsOf(chart).map(Crd::name).collect(Collectors.toSet());
    }

    private Stream<Crd> crdsOf(Chart chart) {
        return api.reach().controllers.crds.values().stream()
                .filter(crd -> shipping(chart).anyMatch(controller -> ships(controller, crd)));
    }

    /** In a group that other software uses too, a CRD that another chart installed is that software's. */
    private boolean ships(ControllerReleases.Controller controller, Crd crd) {
        ObjectRef owner = crd.release();
        boolean ofAnotherChart = owner != null
                && api.reach()
                        .controllers
                        .history(owner)
                        .latest()
                        .filter(revision -> revision.chart().equals(controller.crdChart()))
                        .isEmpty();
        return controller.crdGroups().contains(crd.group())
                && !(ofAnotherChart && controller.sharedCrdGroups().contains(crd.group()));
    }

    private Stream<ControllerReleases.Controller> shipping(Chart chart) {
        return api.reach().catalog.controllers().controllers().values().stream()
                .filter(controller ->
                        chart.name().equals(controller.chart()) || chart.name().equals(controller.crdChart()));
    }

    /** A sandbox has no templates and no manifests, so nothing can differ. */
    @Override
    public Reproduction reproduce(StoredRelease stored, Chart next, KubeVersion kubernetes) {
        return Reproduction.EXACT;
    }

    @Override
    public BackgroundCommand upgrade(ReleaseHistory history, Chart chart, ObjectNode values, List<String> integers) {
        boolean isOfCrds = shipping(chart).anyMatch(controller -> chart.name().equals(controller.crdChart()));
        if (isOfCrds && crdsOf(chart).anyMatch(crd -> !history.release().equals(crd.release()))) {
            return () -> Optional.of(new BackgroundCommand.Result(
                    false,
                    "Error: a CRD exists and cannot be imported into the current release: invalid ownership metadata"));
        }
        List<String> pins = Revision.pinsIn(values);
        UnaryOperator<List<Image>> retagged = images -> images.stream()
                .map(image ->
                        isPinned(image, chart, pins) ? image : retag(api.reach().catalog, image, chart.appVersion()))
                .toList();
        return deploy(
                history.release(),
                Revision.deployed(history.nextNumber(), chart.name(), chart.version(), true, pins),
                retagged,
                conditions.has(Fault.BAD_RELEASE));
    }

    /** A pin of another image of the chart, such as a sidecar's, does not hold this one back. */
    private boolean isPinned(Image image, Chart chart, List<String> pins) {
        Stream<String> ofControllers = shipping(chart)
                .flatMap(controller -> Stream.of(".tag", ".digest").map(controller.imageValue()::concat));
        Stream<String> ofComponents = api.reach().catalog.components().components().values().stream()
                .filter(component -> component.runsAs(image))
                .flatMap(component -> component.imageValues().stream());
        return (shipping(chart).findAny().isPresent() ? ofControllers : ofComponents).anyMatch(pins::contains);
    }

    @Override
    public BackgroundCommand rollBack(ReleaseHistory history, Revision to) {
        List<Image> earlier = api.reach().controllers.images.get(keyOf(history.release(), to));
        return deploy(
                history.release(),
                Revision.deployed(history.nextNumber(), to.chart(), to.chartVersion(), false, to.imageValues()),
                images -> earlier == null ? images : earlier,
                false);
    }

    private BackgroundCommand deploy(
            ObjectRef release, Revision revision, UnaryOperator<List<Image>> images, boolean crashes) {
        Store store = api.reach();
        ReleaseHistory history = store.controllers.history(release);
        if (history.latest().filter(Revision::isPending).isPresent()) {
            return () -> Optional.of(new BackgroundCommand.Result(
                    false, "Error: another operation (install/upgrade/rollback) is in progress"));
        }
        store.controllers.installations.stream()
                .filter(installation -> release.equals(installation.release()))
                .flatMap(installation -> Stream.ofNullable(store.workloads.get(installation.workload())))
                .toList()
                .forEach(stored -> {
                    PodSpec template = stored.workload().template();
                    history.deployed()
                            .ifPresent(deployed ->
                                    store.controllers.images.put(keyOf(release, deployed), template.images()));
                    store.setImages(stored.crashing(crashes), images.apply(template.images()));
                });
        Stream<Revision> earlier = history.revisions().stream()
                .map(one -> one.state() != Revision.State.DEPLOYED ? one : one.superseded());
        store.controllers.releases.put(
                release,
                new ReleaseHistory(
                        release, Stream.concat(earlier, Stream.of(revision)).toList()));
        settle.run();
        return SUCCEEDED;
    }

    /** Sidecars stay as they are. */
    static Image retag(Catalog catalog, Image image, Version to) {
        boolean known =
                catalog.components().components().values().stream().anyMatch(component -> component.runsAs(image));
        String prefix = image.version()
                        .filter(version -> version.toString().startsWith("v"))
                        .isPresent()
                ? "v"
                : "";
        return known ? new Image(image.repository() + ":" + prefix + to.bare()) : image;
    }

    private static String keyOf(ObjectRef release, Revision revision) {
        return release.path() + "@" + revision.number();
    }
}
