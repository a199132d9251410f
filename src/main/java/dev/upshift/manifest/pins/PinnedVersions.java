package dev.upshift.manifest.pins;

import java.util.List;

/** The versions that a set of files pins. */
public record PinnedVersions(List<Pin> versions, List<EksctlCluster> eksctlClusters) {}
