package dev.upshift.manifest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.upshift.catalog.Catalog;
import dev.upshift.manifest.pins.PinReader;
import dev.upshift.manifest.pins.PinnedVersions;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.kube.Inventory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * The result of scanning a set of files.
 *
 * @param objects how many Kubernetes objects were read
 */
public record Scan(Inventory inventory, PinnedVersions pins, int objects) {

    /** Scans the inputs in parallel. The result is in the order of the inputs. */
    public static Scan of(List<Input> inputs, Catalog catalog, KubeVersion target) {
        List<ManifestFileReader.Result> results = readAll(inputs, catalog, target);

        Inventory.Builder found = new Inventory.Builder();
        Map<String, List<HelmStorage.Revision>> histories = new LinkedHashMap<>();
        int objects = 0;
        for (ManifestFileReader.Result result : results) {
            found.addAll(result.inventory());
            objects += result.objects();
            for (HelmStorage.Revision revision : result.revisions()) {
                histories
                        .computeIfAbsent(historyOf(revision, result), unused -> new ArrayList<>())
                        .add(revision);
            }
        }
        histories.values().stream()
                .flatMap(revisions -> HelmStorage.current(revisions).stream())
                .forEach(revision -> HelmStorage.read(
                        revision, catalog::isDeprecated, catalog.apis().clusterScoped(), found));
        PinnedVersions pins = PinReader.resolve(
                results.stream().map(ManifestFileReader.Result::pins).toList());
        Inventory all = ChartHelpers.resolve(
                results.stream().map(ManifestFileReader.Result::helpers).toList(),
                found.build(),
                catalog::isDeprecated);
        Set<String> files = inputs.stream().map(Input::name).collect(toSet());
        return new Scan(
                all.withTraits(all.traits().stream()
                        .filter(usage -> !KubeVersions.isOfSubchart(usage, files))
                        .toList()),
                pins,
                objects);
    }

    /**
     * Each core takes the next file when it is free. A parallel stream of the inputs would share them out by number, and
     * one core would be left alone with the folder that holds the large files.
     */
    private static List<ManifestFileReader.Result> readAll(List<Input> inputs, Catalog catalog, KubeVersion target) {
        ManifestFileReader.Result[] results = new ManifestFileReader.Result[inputs.size()];
        AtomicInteger next = new AtomicInteger();
        IntStream.range(0, Math.min(results.length, Runtime.getRuntime().availableProcessors()))
                .parallel()
                .forEach(core -> {
                    for (int index = next.getAndIncrement(); index < results.length; index = next.getAndIncrement()) {
                        results[index] = read(inputs.get(index), catalog, target);
                    }
                });
        return List.of(results);
    }

    private static ManifestFileReader.Result read(Input input, Catalog catalog, KubeVersion target) {
        ManifestFileReader.Result result = new ManifestFileReader(catalog, target).read(input);
        result.pins().dropImagesOtherThan(catalog.components());
        return result;
    }

    /** A file with many Secrets is taken to come from one cluster. Files with one Secret each are grouped by folder. */
    private static String historyOf(HelmStorage.Revision revision, ManifestFileReader.Result result) {
        String file = requireNonNull(revision.source().file());
        return result.revisions().size() > 1 ? file : file.substring(0, file.lastIndexOf('/') + 1);
    }
}
