package dev.upshift.app.fleet;

import dev.upshift.app.CommandContext;
import dev.upshift.app.Connection;
import dev.upshift.app.RestoreCommand;
import dev.upshift.catalog.Catalog;
import dev.upshift.model.Problem;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.store.SettingsFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Connects to the clusters of a fleet, each with its own settings if it has any. */
public record Members(CommandContext shared) {
    CommandContext contextOf(Fleet.Member member) {
        String config = member.config();
        return config == null
                ? shared
                : new CommandContext(shared.catalog(), SettingsFile.load(Path.of(config), Path.of("")), shared.asOf());
    }

    static Connection connect(Fleet.Member member, Connection.Intent intent) {
        return connect(member, intent, Catalog.bundled());
    }

    static Connection connect(Fleet.Member member, Connection.Intent intent, Catalog catalog) {
        return Connection.to(member.target(), routeTo(member), intent, catalog);
    }

    /** A cluster's own settings take the place of the fleet's. */
    static String restoreCommand(Fleet.Member member, List<String> flags) {
        List<String> words = new ArrayList<>(flags);
        String config = member.config();
        if (config != null) {
            int shared = words.indexOf("--config");
            if (shared >= 0) {
                words.subList(shared, shared + 2).clear();
            }
            words.addAll(List.of("--config", config));
        }
        return RestoreCommand.of(member.target(), routeTo(member), words);
    }

    private static Connection.KubeRoute routeTo(Fleet.Member member) {
        String kubeconfig = member.kubeconfig();
        return new Connection.KubeRoute(kubeconfig == null ? null : Path.of(kubeconfig), member.context());
    }

    static UnreadableSource unreachable(Fleet.Member member, Problem problem) {
        return new UnreadableSource(
                Source.of(Source.Type.CLUSTER, member.name()), problem.message() + " " + problem.fix(), null);
    }

    /** Adds the cluster's name to a source that could not be read. */
    static UnreadableSource of(Fleet.Member member, UnreadableSource unread) {
        String name = unread.source().name();
        return new UnreadableSource(
                unread.source().as(unread.source().type(), member.name() + (name == null ? "" : ": " + name)),
                unread.reason(),
                unread.permission());
    }
}
