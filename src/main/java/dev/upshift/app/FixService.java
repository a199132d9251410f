package dev.upshift.app;

import dev.upshift.fix.ApiRenames;
import dev.upshift.fix.FixReport;
import dev.upshift.fix.ManualStepEdits;
import dev.upshift.fix.Patch;
import dev.upshift.fix.PinRaises;
import dev.upshift.manifest.Scan;
import dev.upshift.manifest.Walk;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.Step;
import dev.upshift.run.Executor;
import dev.upshift.run.Run;
import dev.upshift.run.RunOptions;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;

/** Implements the {@code fix} command. It changes files, and never a cluster. */
public record FixService(CommandContext context, List<String> paths, Path workingDirectory, boolean write) {
    public FixReport forTarget(KubeVersion target) {
        ScanService.requireValid(target);
        Scan scan = scan(target);
        Patch patch = new Patch(paths, workingDirectory);
        new PinRaises(target, context.catalog(), context.settings(), context.today()).addTo(patch, scan);
        new ApiRenames(target, context.catalog().apis())
                .addTo(patch, scan.inventory().apiUses());
        return patch.finish(write, scan.inventory().unread());
    }

    /** The cluster shows how far the plan has come, as it does for {@code apply}. */
    public FixReport forPlan(SavedPlan saved, Path planFile, Connection connection) {
        List<Step> remaining = remainingSteps(saved, planFile, connection);
        Snapshot snapshot = connection.observer().wholeSnapshot(context.catalog());
        Scan scan = scan(snapshot.eks().cluster().version());
        Patch patch = new Patch(paths, workingDirectory);
        new ManualStepEdits(saved.plan(), remaining, snapshot, context.catalog(), context.settings())
                .addTo(patch, scan);
        return patch.finish(
                write,
                Stream.concat(snapshot.essentialUnread().stream(), scan.inventory().unread().stream())
                        .toList());
    }

    private List<Step> remainingSteps(SavedPlan saved, Path planFile, Connection connection) {
        RunOptions options = RunOptions.of(RunOptions.Extent.ONE_STAGE, ApplyService.holderName());
        try (HealthAdapter probes = new HealthAdapter(connection)) {
            Run run = context.runOf(saved, planFile, connection, probes);
            return new Executor(run, options, RestoreCommand.of(connection.target()))
                    .preview(false)
                    .steps();
        }
    }

    private Scan scan(KubeVersion target) {
        Walk walk = new Walk(Walk.Renderer.NONE);
        new LinkedHashSet<>(paths).forEach(path -> walk.add(path, workingDirectory.resolve(path)));
        return Scan.of(walk.inputs(), context.catalog(), target);
    }
}
