package dev.upshift.cli.inspect;

import dev.upshift.cli.support.Result;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.cli.support.TargetOptions;
import dev.upshift.model.ExitCode;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "snapshot",
        description = "Save a cluster's state to a file, from which you can make a plan or a sandbox.",
        footer = "  upshift snapshot --cluster shop --save shop.json")
public final class SnapshotCommand extends Subcommand {
    @Mixin
    private TargetOptions target;

    @Option(
            names = "--save",
            paramLabel = "FILE",
            description = "Where to write it. With -o json and no file, it is printed.")
    private @Nullable Path save;

    @Override
    public ExitCode run() {
        if (save == null && !wantsJson()) {
            throw UpshiftException.usage(
                    "No output file was given for the snapshot.", "Add --save FILE, or -o json to print it.");
        }
        Snapshot snapshot = target.snapshot(root().context());
        if (save == null) {
            print(style -> Documents.format(DocumentKind.SNAPSHOT, snapshot));
        } else {
            Documents.write(save, DocumentKind.SNAPSHOT, snapshot);
            report(snapshot, save);
        }
        return snapshot.unread().isEmpty() ? ExitCode.OK : ExitCode.UNREAD;
    }

    private void report(Snapshot snapshot, Path file) {
        String contents = Words.list(List.of(
                Words.count(snapshot.eks().nodegroups().size(), "node group"),
                Words.count(snapshot.eks().addons().size(), "managed add-on"),
                Words.count(snapshot.kubernetes().nodes().size(), "node"),
                Words.count(snapshot.kubernetes().pods().size(), "pod")));
        Cluster cluster = snapshot.cluster();
        String message = "Saved %s at %s to %s: %s.".formatted(cluster.name(), cluster.version(), file, contents);
        print(new Result(message, file.toString(), snapshot.unread()));
    }
}
