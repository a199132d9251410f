package dev.upshift.manifest.pins;

import static dev.upshift.manifest.tree.Trees.text;

import dev.upshift.catalog.Components;
import dev.upshift.manifest.hcl.Body;
import dev.upshift.manifest.tree.Field;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.kube.Image;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Is offered everything that one file holds. It keeps no tree, since there is a reader for each file until the scan ends. */
public final class PinReader {
    private static final Set<String> WORKLOADS = Set.of("Deployment", "DaemonSet", "StatefulSet");
    private final Declarations found = new Declarations();

    /** One document of YAML or JSON. */
    public void read(JsonNode document, Source source) {
        String kind = text(document, "kind");
        if (kind.endsWith("List")) {
            document.path("items").forEach(item -> read(item, source));
        } else if (WORKLOADS.contains(kind)) {
            readImages(document, source);
        } else if (kind.equals("ClusterConfig") && text(document, "apiVersion").startsWith("eksctl.io/")) {
            found.eksctlClusters.add(EksctlCluster.of(document, source));
        } else if (document.has("spec")) {
            readGitOpsObject(document, source);
        } else {
            new ChartListPins(source, found).read(document);
        }
    }

    public void read(Body terraformFile, Source source) {
        new TerraformPins(source, found).read(terraformFile);
    }

    private void readGitOpsObject(JsonNode document, Source source) {
        JsonNode spec = document.path("spec");
        String apiVersion = text(document, "apiVersion");
        switch (apiVersion.substring(0, apiVersion.indexOf('/') + 1) + text(document, "kind")) {
            case "argoproj.io/Application" -> new ArgoPins(refOf(document), source, found).application(spec);
            case "argoproj.io/ApplicationSet" -> new ArgoPins(refOf(document), source, found).applicationSet(spec);
            case "helm.toolkit.fluxcd.io/HelmRelease" ->
                found.fluxReleases.add(FluxPins.release(refOf(document), spec, source));
            case "source.toolkit.fluxcd.io/HelmRepository",
                    "source.toolkit.fluxcd.io/OCIRepository",
                    "source.toolkit.fluxcd.io/HelmChart" ->
                found.fluxSources.add(FluxPins.source(refOf(document), spec, source));
            case "kustomize.toolkit.fluxcd.io/Kustomization" ->
                found.uses.add(
                        FolderUse.inRepository(text(spec, "path"), String.valueOf(source.file()), FolderUse.User.FILE));
            default -> {}
        }
    }

    private void readImages(JsonNode workload, Source source) {
        for (JsonNode container :
                workload.path("spec").path("template").path("spec").path("containers")) {
            Field image = Field.of(container, "image", "", source);
            Pin.Artifact artifact = new Pin.Artifact(new Image(image.value()).repository(), "", null);
            found.pins.add(new Pin(Pin.Form.IMAGE, refOf(workload), artifact, image, Pin.Release.UNKNOWN, null));
        }
    }

    private static ObjectRef refOf(JsonNode object) {
        JsonNode metadata = object.path("metadata");
        String namespace = text(metadata, "namespace");
        return new ObjectRef(
                null, text(object, "kind"), namespace.isEmpty() ? null : namespace, text(metadata, "name"));
    }

    /** Nearly every workload runs the user's own software, so a large scan would otherwise keep one pin for each. */
    public void dropImagesOtherThan(Components known) {
        found.pins.removeIf(pin -> pin.form() == Pin.Form.IMAGE
                && known.runningAs(new Image(pin.version().value())).isEmpty());
    }

    /** Returns what the files pin. A pin can depend on another file, such as the one with its chart's repository. */
    public static PinnedVersions resolve(List<PinReader> files) {
        Declarations all = new Declarations();
        files.forEach(file -> all.addAll(file.found));
        SharedPins shared = new SharedPins(all.uses);
        List<Pin> pins =
                Stream.concat(all.pins.stream(), FluxPins.resolve(all).stream()).toList();
        return new PinnedVersions(
                withoutRenderedTwins(pins).map(shared::mark).toList(), List.copyOf(all.eksctlClusters));
    }

    /** A kustomization's own files are read too. They give a line, which rendered output does not. */
    private static Stream<Pin> withoutRenderedTwins(List<Pin> pins) {
        Function<Pin, List<String>> content =
                pin -> List.of(pin.artifact().name(), pin.version().value());
        Predicate<Pin> isRendered = pin -> pin.version().place().type() == Source.Type.RENDERED;
        Set<List<String>> written =
                pins.stream().filter(isRendered.negate()).map(content).collect(Collectors.toSet());
        return pins.stream()
                .filter(pin -> !isRendered.test(pin) || !written.contains(content.apply(pin)))
                .map(pin -> isRendered.test(pin) ? pin.atFirstLine() : pin);
    }
}
