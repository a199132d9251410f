package dev.upshift.manifest;

import static java.util.Objects.requireNonNull;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.kube.Inventory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The result of scanning a set of files.
 *
 * @param objects how many Kubernetes objects were read
 */
public record Scan(Inventory inventory, int objects) {

    /** Scans the inputs in parallel. The result is in the order of the inputs. */
    public static Scan of(List<Input> inputs, Catalog catalog) {
        PrefilterKeys clues = new PrefilterKeys(catalog::isFading);
        List<ManifestFileReader.Result> results = inputs.parallelStream()
                .map(input -> new ManifestFileReader(catalog::isFading, clues).read(input))
                .toList();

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
                        revision, catalog::isFading, catalog.apis().clusterScoped(), found));
        return new Scan(found.build(), objects);
    }

    /** A file with many Secrets is taken to come from one cluster. Files with one Secret each are grouped by folder. */
    private static String historyOf(HelmStorage.Revision revision, ManifestFileReader.Result result) {
        String file = requireNonNull(revision.source().file());
        return result.revisions().size() > 1 ? file : file.substring(0, file.lastIndexOf('/') + 1);
    }
}
