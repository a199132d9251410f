package dev.upshift.port;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.controller.Chart;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Reproduction;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.controller.StoredRelease;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The user's own helm. It has no way to uninstall, and nothing that it does rolls back by itself. */
public interface HelmPort {
    /**
     * @throws UpshiftException if helm is missing or too old, or the chart is not available or installs another version
     */
    void require(Chart chart);

    /** Those in its {@code crds/} folder. */
    List<JsonNode> crdFiles(Chart chart);

    /** The names of the CRDs that it renders with these values. */
    Set<String> crdsRendered(Chart chart, ObjectNode values);

    /**
     * Renders the installed chart again, and changes nothing.
     *
     * @param next the chart to upgrade to, whose repository may have the installed chart's subcharts
     */
    Reproduction reproduce(StoredRelease stored, Chart next, KubeVersion kubernetes);

    interface Writer extends HelmPort {
        /**
         * Installs or upgrades, with exactly these values over the chart's own defaults, and {@link Revision#LABEL}.
         *
         * @param integers as {@link Reproduction#integers}
         */
        BackgroundCommand upgrade(ReleaseHistory release, Chart chart, ObjectNode values, List<String> integers);

        BackgroundCommand rollBack(ReleaseHistory release, Revision to);
    }
}
