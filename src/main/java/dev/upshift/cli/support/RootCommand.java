package dev.upshift.cli.support;

import dev.upshift.app.CommandContext;
import dev.upshift.catalog.Catalog;
import dev.upshift.report.layout.Wrapper;
import dev.upshift.store.SettingsFile;
import java.nio.file.Path;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** {@code upshift} itself, with the flags that every command takes. */
@Command(
        name = "upshift",
        description = "Changes Amazon EKS clusters safely.",
        footer = "  upshift check --cluster shop --to 1.36",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = "%nExample:%n",
        usageHelpWidth = Wrapper.WIDTH)
public final class RootCommand {
    /** Puts these flags after each command's own in its help. */
    private static final int LAST = 1000;

    private final Terminal terminal;
    private final StopSignal signal;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            scope = ScopeType.INHERIT,
            order = LAST,
            description =
                    "text (the default) or json; for findings and plans also markdown or html; for findings also sarif.")
    private Format format = Format.TEXT;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            order = LAST,
            description = "The settings file (default: ./upshift.yaml).")
    private @Nullable Path config;

    @Option(
            names = "--catalog",
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            order = LAST,
            description = "Data files that override the built-in catalog.")
    private @Nullable Path catalog;

    @Option(
            names = "--as-of",
            paramLabel = "DATE",
            scope = ScopeType.INHERIT,
            order = LAST,
            description = "Check support periods and ignores as of this date.")
    private @Nullable LocalDate asOf;

    @Option(
            names = "--log",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            order = LAST,
            description =
                    "Add a line to this file for each call to AWS, Kubernetes, Helm and Terraform. It holds no secrets.")
    private @Nullable Path log;

    @Option(
            names = "--debug",
            scope = ScopeType.INHERIT,
            order = LAST,
            description = "Show the stack trace of an error.")
    private boolean debug;

    public RootCommand(Terminal terminal, StopSignal signal) {
        this.terminal = terminal;
        this.signal = signal;
    }

    public Terminal terminal() {
        return terminal;
    }

    public StopSignal signal() {
        return signal;
    }

    public Format format() {
        return format;
    }

    @Nullable
    Path log() {
        return log;
    }

    public boolean debug() {
        return debug;
    }

    public @Nullable LocalDate asOf() {
        return asOf;
    }

    public Catalog catalog() {
        return catalog == null ? Catalog.bundled() : Catalog.withOverlay(catalog);
    }

    public CommandContext context() {
        return new CommandContext(catalog(), SettingsFile.load(config, terminal.workingDirectory()), asOf);
    }
}
