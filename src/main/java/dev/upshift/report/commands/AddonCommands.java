package dev.upshift.report.commands;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.Words;
import dev.upshift.plan.Action;
import dev.upshift.policy.addon.AddonValues;

/** The commands that update or adopt an add-on without losing its settings. */
record AddonCommands(Script script) {
    Script update(Action.UpdateAddon action) {
        String name = action.name();
        DefaultAddon.named(name).ifPresent(addon -> backUp(addon, action.to()));
        ShellCommand update = script.addon("update-addon", name)
                .option("--addon-version", action.to())
                .option("--resolve-conflicts", "PRESERVE");
        script.capture("role", script.addon("describe-addon", name), "addon.serviceAccountRoleArn || ''");
        update.shell("${role:+\"--service-account-role-arn=$role\"}");
        ShellCommand describe = script.addon("describe-addon", name);
        String values = "addon.configurationValues || ''";
        if (action.carry().isEmpty()) {
            script.capture("values", describe, values);
            update.shell("${values:+\"--configuration-values=$values\"}");
        } else {
            String file = name + "-values.yaml";
            script.run(describe.option("--query", values)
                            .option("--output", "text")
                            .savedTo(file))
                    .comment("Add these settings, which were made by hand, to the file:");
            action.carry().forEach(setting -> script.comment("  " + setting.path() + ": " + setting.value()));
            script.run(ShellCommand.of().shell("\"${EDITOR:-vi}\"").words("./" + file));
            update.option("--configuration-values", "file://" + file);
        }
        return script.update(update, script.eks("describe-update").option("--addon-name", name));
    }

    Script adopt(Action.AdoptAddon action) {
        String name = action.name().addonName();
        backUp(action.name(), action.to());
        if (!action.loses().isEmpty()) {
            script.comment("This loses " + Words.list(action.loses()) + ".");
        }
        return script.run(script.addon("create-addon", name)
                        .option("--addon-version", action.to())
                        .option("--resolve-conflicts", "OVERWRITE")
                        .option("--service-account-role-arn", action.serviceAccountRoleArn())
                        .option(
                                "--configuration-values",
                                action.carry().isEmpty() ? null : AddonValues.of(action.carry())))
                .comment("Repeat until the status is ACTIVE, then compare the add-on with its backup:")
                .run(script.addon("describe-addon", name).option("--query", "addon.[status,health.issues]"));
    }

    private void backUp(DefaultAddon addon, Version before) {
        ObjectRef workload = addon.workload();
        String settings = switch (addon) {
            case VPC_CNI -> "amazon-vpc-cni";
            case COREDNS -> "coredns";
            case KUBE_PROXY -> "kube-proxy-config";
        };
        script.run(script.kubectl("get", Script.kindAndName(workload), "configmap/" + settings)
                .option("--namespace", workload.namespace())
                .flag("--ignore-not-found", true)
                .option("--output", "yaml")
                .savedTo(addon.addonName() + "-before-" + before + ".yaml"));
    }
}
