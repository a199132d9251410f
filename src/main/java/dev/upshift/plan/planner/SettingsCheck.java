package dev.upshift.plan.planner;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Reason;
import dev.upshift.model.Source;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Version;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.settings.NamePatterns;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.model.snapshot.SnapshotDetails;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.IndexedAddon;
import dev.upshift.plan.planner.draft.TerraformVariableMapper;
import dev.upshift.policy.addon.AddonVersionChoice;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Refuses settings that name what the cluster does not have, or ask for what EKS would refuse. */
record SettingsCheck(ClusterIndex index, KubeVersion to) {
    void check() {
        Settings settings = index.settings();
        List<String> groups = index.groups().stream().map(Nodegroup::name).toList();
        requireGroups("nodegroups", settings.nodegroups(), groups);
        for (Nodegroup group : index.groups()) {
            String key = "nodegroups." + group.name() + ".images.";
            new TreeMap<>(settings.group(group.name()).images())
                    .forEach((version, image) -> checkImage(key + version, group, image));
        }
        Map<String, Version> pins = settings.addons().pins();
        requireKnown(
                "addons.pins",
                pins,
                "add-on",
                index.addons().stream().map(IndexedAddon::name).toList());
        index.addons()
                .forEach(addon -> Optional.ofNullable(pins.get(addon.name())).ifPresent(pin -> checkPin(addon, pin)));
        TerraformSettings.Variables variables =
                TerraformVariableMapper.of(index).variables();
        List<String> managed =
                index.snapshot().eks().addons().stream().map(Addon::name).toList();
        requireGroups("terraform.variables.nodegroups", variables.nodegroups(), groups);
        requireKnown("terraform.variables.addons", variables.addons(), "managed add-on", managed);
        SnapshotDetails details = index.details();
        if (details.unreadOf(Source.Type.MACHINES).isEmpty()) {
            List<String> known =
                    details.scalingGroups().stream().map(SelfManagedGroup::name).toList();
            requireKnown(
                    "scalingGroups", settings.scalingGroups(), "self-managed Auto Scaling group with nodes", known);
        }
    }

    static void checkCharts(Settings settings, Catalog catalog) {
        Set<String> known = new TreeSet<>(catalog.components().components().keySet());
        new TreeMap<>(settings.charts()).forEach((name, source) -> {
            if (!known.contains(name)) {
                throw refusal(
                        "charts." + name,
                        "names no component that Upshift knows.",
                        "Name one of: " + Words.list(known) + ".");
            }
            if (catalog.controllers().named(name).isEmpty()
                    && (source.repository() == null || source.versions().isEmpty())) {
                throw refusal(
                        "charts." + name,
                        "needs a repository and versions, since this component has no defaults.",
                        "Add both.");
            }
        });
    }

    private void checkImage(String key, Nodegroup group, Settings.ImageChoice image) {
        Nodegroup.Template template = group.launchTemplate();
        if (template == null) {
            throw refusal(
                    key,
                    "cannot be used: the node group was created without a launch template, and one cannot be added.",
                    "Remove the setting. The node group is then updated to the EKS optimized AMI.");
        }
        boolean custom = group.amiType().isCustom();
        if (image.ami() != null && !custom) {
            throw refusal(
                    key,
                    "names an AMI, but the node group uses an EKS optimized AMI (" + group.amiType()
                            + "), which cannot be changed.",
                    "Remove the setting, or create a new node group for the custom AMI.");
        }
        Long number = image.launchTemplateVersion();
        if (number == null || !index.snapshot().wasRead(Source.Type.LAUNCH_TEMPLATES)) {
            return;
        }
        String named = "names version " + number + " of launch template " + template.id();
        LaunchTemplateVersion version = index.templateVersion(new Nodegroup.Template(template.id(), number))
                .orElseThrow(
                        () -> refusal(key, named + ", which does not exist.", "Create it, or correct the number."));
        if (custom == (version.imageId() == null)) {
            throw refusal(
                    key,
                    named + (custom ? ", which has no AMI" : ", which has an AMI of its own")
                            + ". A node group cannot switch between EKS optimized AMIs and custom AMIs.",
                    custom
                            ? "Name a launch template version that has the new AMI."
                            : "Name a launch template version without an AMI.");
        }
    }

    private void checkPin(IndexedAddon addon, Version pin) {
        String key = "addons.pins." + addon.name();
        Version installed = addon.version();
        if (installed != null && pin.isBefore(installed)) {
            throw refusal(
                    key,
                    "is " + pin + ", but " + installed + " is installed, and an upgrade never downgrades an add-on.",
                    "Pin the installed version or a later one, or remove the pin.");
        }
        List<Version> choices = addon.builds().stream()
                .filter(offered -> AddonVersionChoice.suits(offered, to))
                .map(AddonVersion::version)
                .sorted(Comparator.reverseOrder())
                .toList();
        if (!choices.contains(pin)) {
            throw refusal(
                    key,
                    "is " + pin + ", which EKS does not offer for Kubernetes " + to + ".",
                    choices.isEmpty() ? "Remove the pin." : "Pin one of: " + Words.some(choices) + ".");
        }
    }

    private void requireGroups(String section, Map<String, ?> entries, List<String> groups) {
        Map<String, ?> unmatched = new TreeMap<>(entries);
        unmatched.keySet().removeIf(key -> groups.stream().anyMatch(name -> NamePatterns.matches(key, name)));
        requireKnown(section, unmatched, "managed node group", groups);
        for (String name : groups) {
            List<String> keys = NamePatterns.closestKeys(name, entries.keySet());
            if (keys.size() > 1) {
                throw refusal(
                        section,
                        "has patterns of the same length that match node group " + name + ": " + Words.list(keys) + ".",
                        "Make the one that should apply longer, or name the node group exactly.");
            }
        }
    }

    private void requireKnown(String section, Map<String, ?> entries, String kind, List<String> known) {
        for (String name : new TreeSet<>(entries.keySet())) {
            if (!known.contains(name)) {
                throw refusal(
                        section + "." + name,
                        "names no " + kind + " of " + index.snapshot().cluster().name()
                                + ", so it would have no effect.",
                        known.isEmpty() ? "Remove it." : "Remove it, or name one of: " + Words.list(known) + ".");
            }
        }
    }

    private static UpshiftException refusal(String key, String fault, String fix) {
        return new UpshiftException(Reason.BAD_SETTINGS, "The setting " + key + " " + fault, fix);
    }
}
