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
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.model.snapshot.SnapshotDetails;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.IndexedAddon;
import dev.upshift.plan.planner.draft.TerraformVariableMapper;
import dev.upshift.policy.addon.AddonVersionChoice;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Refuses settings that name what the cluster does not have, or ask for what EKS would refuse. */
record SettingsCheck(ClusterIndex survey, KubeVersion to) {
    void check() {
        new TreeMap<>(survey.settings().nodegroups()).forEach(this::checkGroup);
        new TreeMap<>(survey.settings().addons().pins()).forEach(this::checkPin);
        checkVariables(TerraformVariableMapper.of(survey).variables());
        SnapshotDetails around = survey.surroundings();
        List<String> known =
                around.scalingGroups().stream().map(SelfManagedGroup::name).toList();
        for (String name : survey.settings().moves().scalingGroups().keySet()) {
            if (!known.contains(name) && around.unreadOf(Source.Type.MACHINES).isEmpty()) {
                throw unknown("scalingGroups." + name, "self-managed Auto Scaling group with nodes", known);
            }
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

    private void checkVariables(TerraformSettings.Variables variables) {
        List<String> groups = survey.groups().stream().map(Nodegroup::name).toList();
        List<String> addons =
                survey.snapshot().eks().addons().stream().map(Addon::name).toList();
        variables.nodegroups().keySet().stream()
                .filter(name -> !groups.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw unknown("terraform.variables.nodegroups." + name, "managed node group", groups);
                });
        variables.addons().keySet().stream()
                .filter(name -> !addons.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw unknown("terraform.variables.addons." + name, "managed add-on", addons);
                });
    }

    private void checkGroup(String name, Settings.Group wishes) {
        Snapshot.Eks eks = survey.snapshot().eks();
        Nodegroup group = eks.nodegroup(name)
                .orElseThrow(() -> unknown(
                        "nodegroups." + name,
                        "managed node group",
                        eks.nodegroups().stream().map(Nodegroup::name).toList()));
        new TreeMap<>(wishes.images())
                .forEach((version, image) -> checkImage("nodegroups." + name + ".images." + version, group, image));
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
        if (number == null || !survey.snapshot().wasRead(Source.Type.LAUNCH_TEMPLATES)) {
            return;
        }
        String named = "names version " + number + " of launch template " + template.id();
        LaunchTemplateVersion version = survey.templateVersion(new Nodegroup.Template(template.id(), number))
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

    private void checkPin(String name, Version pin) {
        String key = "addons.pins." + name;
        IndexedAddon addon = survey.addons().stream()
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow(() -> unknown(
                        key,
                        "add-on",
                        survey.addons().stream().map(IndexedAddon::name).toList()));
        Version installed = addon.version();
        if (installed != null && pin.isBefore(installed)) {
            throw refusal(
                    key,
                    "is " + pin + ", but " + installed + " is installed, and an upgrade never downgrades an add-on.",
                    "Pin the installed version or a later one, or remove the pin.");
        }
        List<Version> choices = addon.builds().stream()
                .filter(build -> AddonVersionChoice.suits(build, to))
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

    private UpshiftException unknown(String key, String kind, List<String> known) {
        return refusal(
                key,
                "names no " + kind + " of " + survey.snapshot().cluster().name() + ", so it would have no effect.",
                known.isEmpty() ? "Remove it." : "Remove it, or name one of: " + Words.list(known) + ".");
    }

    private static UpshiftException refusal(String key, String fault, String fix) {
        return new UpshiftException(Reason.BAD_SETTINGS, "The setting " + key + " " + fault, fix);
    }
}
