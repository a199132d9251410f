package dev.upshift.port;

import dev.upshift.model.controller.Chart;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Revision;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The user's own helm. It has no way to uninstall, and nothing that it does rolls back by itself. */
public interface HelmPort {
    /** @throws UpshiftException if helm is missing or too old, or the chart cannot be had or installs another version */
    void require(Chart chart);

    /** Those in its {@code crds/} folder. */
    List<JsonNode> crdFiles(Chart chart);

    /** The names of the CRDs that it renders with these values. */
    Set<String> crdsRendered(Chart chart, ObjectNode values);

    /** Installs or upgrades, with exactly these values over the chart's own defaults, and {@link Revision#LABEL}. */
    @Changes
    Job upgrade(ReleaseHistory release, Chart chart, ObjectNode values);

    @Changes
    Job rollBack(ReleaseHistory release, Revision to);
}
