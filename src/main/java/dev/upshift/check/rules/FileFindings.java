package dev.upshift.check.rules;

import static java.util.Comparator.comparing;

import dev.upshift.catalog.Catalog;
import dev.upshift.check.apis.BreakingChange;
import dev.upshift.check.apis.ComponentApi;
import dev.upshift.check.apis.RemovedApi;
import dev.upshift.check.apis.StaleReference;
import dev.upshift.check.apis.VersionInFile;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Source;
import dev.upshift.model.kube.Inventory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the rules that need no cluster on the objects in files. */
public final class FileFindings {
    private FileFindings() {}

    /** In the order of the files and their lines. Two objects that are alike are two findings, with a fingerprint each. */
    public static List<Finding> of(Inventory found, List<Finding> ofPins, KubeVersion target, Catalog catalog) {
        Stream<Finding> apis = found.apiUses().stream()
                .flatMap(use -> (StaleReference.covers(use)
                                ? StaleReference.judge(use, target, catalog.apis())
                                : RemovedApi.judge(use, target, catalog.apis()))
                        .or(() -> ComponentApi.judge(use, target, catalog.components())).stream());
        Stream<Finding> changes = found.traits().stream()
                .flatMap(usage -> BreakingChange.judge(usage, target, catalog.breakingChanges())
                        .or(() -> VersionInFile.judge(usage, target, catalog))
                        .stream());
        List<Finding> findings = new ArrayList<>();
        Map<String, Integer> seen = new HashMap<>();
        for (Finding finding : Stream.concat(Stream.concat(apis, changes), ofPins.stream())
                .sorted(comparing(FileFindings::file).thenComparing(FileFindings::line))
                .toList()) {
            int occurrence = seen.merge(finding.fingerprint(), 1, Integer::sum);
            findings.add(occurrence == 1 ? finding : finding.repeated(occurrence));
        }
        catalog.calendar().beyond(target).ifPresent(findings::add);
        return findings;
    }

    private static String file(Finding finding) {
        return Optional.ofNullable(finding.source()).map(Source::file).orElse("");
    }

    private static int line(Finding finding) {
        return Optional.ofNullable(finding.source()).map(Source::line).orElse(0);
    }
}
