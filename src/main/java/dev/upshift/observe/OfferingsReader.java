package dev.upshift.observe;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Source;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonValuesCheck;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.AmiRelease;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.addon.AddonVersions;
import dev.upshift.port.ReadPorts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads the Kubernetes versions, add-on versions and AMI releases that the cluster could move to. */
record OfferingsReader(ReadPorts ports, Reads reads, AddonValuesReader values) {
    static final Snapshot.Offerings NOTHING =
            new Snapshot.Offerings(List.of(), List.of(), List.of(), List.of(), List.of());

    /** The number of minor versions ahead to look up AMI releases for, if the list of EKS versions cannot be read. */
    private static final int MINORS_AHEAD_UNLISTED = 7;

    Snapshot.Offerings read(EksReader.Answer answer, List<AddonInstall> installs) {
        Snapshot.Eks eks = answer.eks();
        Supplier<List<ClusterVersion>> versions =
                reads.start(Source.Type.CLUSTER_VERSIONS, ports.eks()::clusterVersions);
        Supplier<List<AmiRelease>> releases = reads.later(() -> releases(eks, versions.get()));

        Set<String> addons = new TreeSet<>();
        eks.addons().forEach(addon -> addons.add(addon.name()));
        installs.forEach(install -> addons.add(install.addon().addonName()));
        List<AddonVersion> builds =
                reads.eachSource(Source.Type.ADDON_BUILDS, addons, addon -> ports.eks().addonVersions(addon).stream());
        Supplier<List<AddonValuesCheck>> checks = reads.later(() -> values.read(
                answer, installs, new Snapshot.Offerings(List.of(), builds, List.of(), List.of(), List.of())));
        return new Snapshot.Offerings(
                versions.get(), builds, adoptionSchemas(eks, installs, builds), releases.get(), checks.get());
    }

    private List<AddonSchema> adoptionSchemas(
            Snapshot.Eks eks, List<AddonInstall> installs, List<AddonVersion> builds) {
        List<AddonSchema> schemas = new ArrayList<>();
        for (AddonInstall install : installs) {
            String name = install.addon().addonName();
            if (eks.addon(name).isEmpty()) {
                List<AddonVersion> own = builds.stream()
                        .filter(build -> build.addon().equals(name))
                        .toList();
                AddonVersions.forAdoption(install, own, eks.cluster().version())
                        .flatMap(build -> reads.attempt(
                                Source.of(Source.Type.ADDON_SCHEMA, name),
                                () -> ports.eks().addonSchema(name, build.version())))
                        .ifPresent(schemas::add);
            }
        }
        return schemas;
    }

    private List<AmiRelease> releases(Snapshot.Eks eks, List<ClusterVersion> offered) {
        KubeVersion present = eks.cluster().version();
        KubeVersion newest = offered.stream()
                .map(ClusterVersion::version)
                .max(Comparator.naturalOrder())
                .orElse(new KubeVersion(present.major(), present.minor() + MINORS_AHEAD_UNLISTED));
        // A rollback needs the version before the present one, and a node group is patched at its own version.
        List<KubeVersion> ahead = Stream.concat(
                        eks.nodegroups().stream().map(Nodegroup::version),
                        present.previous().previous().upgradesTo(newest).stream())
                .distinct()
                .sorted()
                .toList();
        List<AmiType> types = eks.nodegroups().stream()
                .flatMap(group -> Stream.of(group.amiType(), group.amiType().successor()))
                .filter(type -> !type.isCustom())
                .distinct()
                .toList();
        return reads.eachSource(Source.Type.AMI_RELEASES, types, type -> releasesOf(type, ahead).stream());
    }

    private List<AmiRelease> releasesOf(AmiType type, List<KubeVersion> versions) {
        return versions.stream()
                .flatMap(version -> ports.ssm().recommendedRelease(type, version).stream())
                .toList();
    }
}
