package dev.upshift.observe;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Source;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.port.EksPort;
import dev.upshift.port.ReadPorts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads what EKS says about the cluster. */
record EksReader(ReadPorts ports, UpdateHistory history, Reads reads) {
    /** @param addons with all their configuration values, which must not be stored */
    record Answer(Snapshot.Eks eks, List<Addon> addons) {}

    Answer read(Cluster cluster) {
        EksPort eks = ports.eks();
        Supplier<List<Nodegroup>> groups = reads.start(
                Source.Type.NODEGROUPS,
                () -> reads.each(sorted(eks.nodegroupNames()), name -> eks.nodegroup(name).stream()));
        Supplier<List<Addon>> addons = reads.start(
                Source.Type.ADDONS, () -> reads.each(sorted(eks.addonNames()), name -> eks.addon(name).stream()));
        Supplier<List<FargateProfile>> profiles = reads.start(
                Source.Type.FARGATE_PROFILES,
                () -> eks.fargateProfiles().stream()
                        .sorted(Comparator.comparing(FargateProfile::name))
                        .toList());
        Supplier<List<Insight>> insights = reads.start(Source.Type.INSIGHTS, eks::insights);
        Supplier<List<Update>> updates = reads.start(Source.Type.UPDATES, () -> updates(groups.get(), addons.get()));
        List<LaunchTemplateVersion> templates = templatesOf(groups.get());
        List<Addon> storable =
                addons.get().stream().map(EksReader::withoutSecrets).toList();
        return new Answer(
                new Snapshot.Eks(
                        cluster, groups.get(), storable, profiles.get(), updates.get(), insights.get(), templates),
                addons.get());
    }

    private List<Update> updates(List<Nodegroup> groups, List<Addon> addons) {
        List<UpdateSubject> subjects = new ArrayList<>(List.of(UpdateSubject.CLUSTER));
        groups.stream()
                .filter(group -> group.status() != Status.ACTIVE)
                .forEach(group -> subjects.add(UpdateSubject.nodegroup(group.name())));
        addons.stream()
                .filter(addon -> addon.status() != Status.ACTIVE)
                .forEach(addon -> subjects.add(UpdateSubject.addon(addon.name())));
        return reads.each(
                subjects,
                subject -> history.of(subject).stream()
                        .filter(update -> update.isRunning() || subject.equals(UpdateSubject.CLUSTER)));
    }

    private List<LaunchTemplateVersion> templatesOf(List<Nodegroup> groups) {
        List<String> ids = groups.stream()
                .flatMap(group -> Stream.ofNullable(group.launchTemplate()))
                .map(Nodegroup.Template::id)
                .distinct()
                .toList();
        return reads.eachSource(
                Source.Type.LAUNCH_TEMPLATES, ids, id -> ports.ec2().launchTemplateVersions(id).stream());
    }

    private static Addon withoutSecrets(Addon addon) {
        return DefaultAddon.named(addon.name()).isPresent() ? addon : addon.withConfigurationValues(null);
    }

    private static List<String> sorted(List<String> names) {
        return names.stream().sorted().toList();
    }
}
