package dev.upshift.app.fleet;

import dev.upshift.app.Connection;
import dev.upshift.app.Premises;
import dev.upshift.catalog.Catalog;
import dev.upshift.model.Problem;
import dev.upshift.model.Source;
import dev.upshift.model.Unread;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.store.SettingsFile;
import java.nio.file.Path;

/** Reaches the clusters of a fleet, each with its own settings if it has any. */
public record Members(Premises shared) {
    Premises premisesOf(Fleet.Member member) {
        String config = member.config();
        return config == null
                ? shared
                : new Premises(shared.catalog(), SettingsFile.load(Path.of(config), Path.of("")), shared.asOf());
    }

    static Connection connect(Fleet.Member member, Connection.Intent intent) {
        return connect(member, intent, Catalog.bundled());
    }

    static Connection connect(Fleet.Member member, Connection.Intent intent, Catalog catalog) {
        String kubeconfig = member.kubeconfig();
        return Connection.to(
                member.target(),
                new Connection.KubeRoute(kubeconfig == null ? null : Path.of(kubeconfig), member.context()),
                intent,
                catalog);
    }

    static Unread unreachable(Fleet.Member member, Problem problem) {
        return new Unread(Source.of(Source.Type.CLUSTER, member.name()), problem.message() + " " + problem.fix(), null);
    }

    /** So that it says whose it is. */
    static Unread of(Fleet.Member member, Unread unread) {
        String name = unread.source().name();
        return new Unread(
                unread.source().as(unread.source().type(), member.name() + (name == null ? "" : ": " + name)),
                unread.reason(),
                unread.permission());
    }
}
