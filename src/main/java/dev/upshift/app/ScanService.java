package dev.upshift.app;

import static java.util.stream.Collectors.toSet;

import dev.upshift.check.components.PinFindings;
import dev.upshift.check.rules.FileFindings;
import dev.upshift.manifest.Input;
import dev.upshift.manifest.Scan;
import dev.upshift.manifest.Walk;
import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Reason;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.kube.ApiUse;
import dev.upshift.model.kube.Inventory;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Implements the {@code scan} command.
 *
 * @param values for rendering charts; missing unless charts and kustomizations are to be rendered
 */
public record ScanService(KubeVersion target, @Nullable List<Path> values) {
    private static final String STANDARD_INPUT = "-";

    /** The oldest removal in the catalog. Anything lower is a typo, such as 1.3 for 1.30, and would find nothing. */
    private static final KubeVersion OLDEST_TARGET = new KubeVersion(1, 9);

    public ScanService {
        requireValid(target);
    }

    static void requireValid(KubeVersion target) {
        if (target.major() != 1 || target.isBefore(OLDEST_TARGET)) {
            throw new UpshiftException(
                    Reason.BAD_TARGET_VERSION,
                    "Kubernetes " + target + " is not a valid target version.",
                    target.major() == 1 ? "Did you mean " + target + "0?" : "Specify a version such as 1.36.");
        }
    }

    /** @param context unless charts are rendered, requested after the folders have been walked, by which time the catalog has loaded */
    public Findings scan(
            List<String> paths, Path workingDirectory, InputStream standardInput, Supplier<CommandContext> context) {

        Walk walk = new Walk(
                values == null
                        ? Walk.Renderer.NONE
                        : new ChartRenderer(
                                target, values, context.get().catalog().apis().successorsServedBy(target)));
        for (String path : new LinkedHashSet<>(paths)) {
            if (path.equals(STANDARD_INPUT)) {
                walk.add(Input.of(path, standardInput));
            } else {
                walk.add(path, workingDirectory.resolve(path));
            }
        }
        CommandContext loaded = context.get();
        Scan scan = Scan.of(walk.inputs(), loaded.catalog(), target);
        List<Finding> ofPins = new PinFindings(target, loaded.catalog(), loaded.settings(), loaded.today())
                .of(scan.pins().versions());
        List<Finding> findings =
                FileFindings.of(withoutRenderedTwins(scan.inventory()), ofPins, target, loaded.catalog());
        List<UnreadableSource> unread = scan.objects() == 0
                        && scan.inventory().equals(Inventory.EMPTY)
                        && scan.pins().versions().isEmpty()
                ? paths.stream()
                        .map(path -> new UnreadableSource(
                                Source.inFile(path, null), "No Kubernetes object was found.", null))
                        .toList()
                : scan.inventory().unread();
        return new Findings(
                loaded.settings().run().applyIgnores(findings, loaded.today()),
                unread,
                new Findings.Scanned(walk.inputs().size(), scan.objects(), walk.skipped()));
    }

    /** A kustomization's own files are read too, and give a more precise location than the rendered output. */
    private static Inventory withoutRenderedTwins(Inventory all) {
        Set<ObjectRef> inFiles = all.apiUses().stream()
                .filter(use -> use.source().type() == Source.Type.FILE)
                .map(ApiUse::object)
                .collect(toSet());
        List<ApiUse> uses = all.apiUses().stream()
                .filter(use -> use.source().type() != Source.Type.RENDERED || !inFiles.contains(use.object()))
                .toList();
        return all.withApiUses(uses);
    }
}
