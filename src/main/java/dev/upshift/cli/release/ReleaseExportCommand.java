package dev.upshift.cli.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.cli.support.Result;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.cli.support.TargetOptions;
import dev.upshift.model.ExitCode;
import dev.upshift.observe.Observer;
import dev.upshift.policy.CurrentRelease;
import dev.upshift.release.ReleaseDocument;
import dev.upshift.store.AtomicFiles;
import dev.upshift.store.DocumentKind;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "export",
        description = "Write the versions that a cluster runs as a release file.",
        footer = "  upshift release export --cluster shop --save v2.yaml")
final class ReleaseExportCommand extends Subcommand {
    @Mixin
    private TargetOptions target;

    @Option(names = "--name", paramLabel = "NAME", description = "What to call the release, such as v12.")
    private @Nullable String name;

    @Option(names = "--save", paramLabel = "FILE", description = "The file to write (default: standard output).")
    private @Nullable Path save;

    @Override
    public ExitCode run() {
        target.requireNotInput(save);
        CurrentRelease running = new CurrentRelease(target.snapshot(Observer::versions), root().catalog());
        ReleaseDocument release = ReleaseDocument.of(running.release().named(name));
        if (save == null) {
            print(DocumentKind.RELEASE_FILE, release, style -> release.asYaml());
            running.unread().forEach(unread -> say("Could not read " + unread.source() + ": " + unread.reason()));
        } else {
            AtomicFiles.write(save, out -> out.write(release.asYaml().getBytes(UTF_8)));
            print(new Result("Saved the release to " + save + ".", save.toString(), running.unread()));
        }
        return running.unread().isEmpty() ? ExitCode.OK : ExitCode.UNREAD;
    }
}
