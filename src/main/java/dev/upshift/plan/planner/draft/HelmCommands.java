package dev.upshift.plan.planner.draft;

import static dev.upshift.model.Words.quoted;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Target;
import dev.upshift.model.snapshot.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The shell commands of a manual step that upgrades Helm releases. Each names the cluster, and not a current context. */
public record HelmCommands(Snapshot snapshot) {
    private static final String ASK_VERSION = "\"${CHART_VERSION:?}\"";

    public static final String SET_CHART = "Set CHART to the Helm chart reference that you installed it from.";

    /** The lines that come before the other commands. */
    public List<String> opening() {
        String profile = snapshot.target() instanceof Target.Eks eks ? eks.profile() : null;
        return List.of(
                "Run the commands below. If you keep its values in a file, pass that with --values in place of --reset-then-reuse-values.",
                "Otherwise add --set for each integer of seven digits or more in its values, which Helm would reuse with an exponent.",
                "  aws eks update-kubeconfig --name "
                        + quoted(snapshot.cluster().name())
                        + " --region "
                        + quoted(snapshot.cluster().region())
                        + (profile == null ? "" : " --profile " + quoted(profile))
                        + kubeconfig());
    }

    /** @param chart as {@link #locate} gives it */
    public List<String> upgrade(ObjectRef release, String chart) {
        return List.of(
                "  helm upgrade " + quoted(release.name()) + " " + chart + " \\",
                "    --namespace " + quoted(String.valueOf(release.namespace())) + kubeconfig()
                        + " --reset-then-reuse-values --wait");
    }

    public List<String> applyCrds(String chart) {
        return List.of(
                "  helm show crds " + chart + " \\",
                "    | kubectl apply" + kubeconfig() + " --server-side --force-conflicts -f -");
    }

    public static List<String> listVersions(String repository, String alias, String chart) {
        return List.of(
                "  helm repo add " + quoted(alias) + " " + quoted(repository) + " --force-update",
                "  helm search repo " + quoted(alias + "/" + chart) + " --versions");
    }

    /** A chart and its version, as Helm's arguments. What is not known is left to a variable that has to be set. */
    public static String locate(@Nullable String repository, String name, @Nullable String version) {
        String number = version == null ? ASK_VERSION : quoted(version);
        if (repository == null) {
            return "\"${CHART:?}\" --version " + number;
        }
        if (!repository.contains("://")) {
            return quoted(repository + "/" + name + "-") + number + ".tgz";
        }
        return repository.startsWith("oci://")
                ? quoted(repository + "/" + name) + " --version " + number
                : quoted(name) + " --repo " + quoted(repository) + " --version " + number;
    }

    private String kubeconfig() {
        return " --kubeconfig " + quoted(snapshot.cluster().name() + ".kubeconfig");
    }
}
