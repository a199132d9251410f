package dev.upshift.manifest.pins;

import java.util.ArrayList;
import java.util.List;

/** What files say about charts, before the references between files are followed. */
final class Declarations {
    final List<Pin> pins = new ArrayList<>(0);
    final List<FluxPins.Release> fluxReleases = new ArrayList<>(0);
    final List<FluxPins.ChartSource> fluxSources = new ArrayList<>(0);
    final List<FolderUse> uses = new ArrayList<>(0);

    final List<EksctlCluster> eksctlClusters = new ArrayList<>(0);

    void addAll(Declarations other) {
        eksctlClusters.addAll(other.eksctlClusters);
        pins.addAll(other.pins);
        fluxReleases.addAll(other.fluxReleases);
        fluxSources.addAll(other.fluxSources);
        uses.addAll(other.uses);
    }
}
