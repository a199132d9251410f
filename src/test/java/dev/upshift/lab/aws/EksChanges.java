package dev.upshift.lab.aws;

import static dev.upshift.lab.aws.wire.WireTrees.number;
import static dev.upshift.lab.aws.wire.WireTrees.object;
import static dev.upshift.lab.aws.wire.WireTrees.required;
import static dev.upshift.lab.aws.wire.WireTrees.text;

import dev.upshift.lab.aws.wire.AwsError;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.port.EksPort;
import dev.upshift.port.RequestToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The EKS calls that change something. */
record EksChanges(EksPort.Writer eks) {
    ObjectNode clusterVersion(JsonNode input) {
        return answer(
                eks.updateClusterVersion(kubeVersion(input), input.path("force").asBoolean(false), token(input)));
    }

    ObjectNode nodegroupVersion(JsonNode input) {
        EksPort.NodegroupVersionRequest request = new EksPort.NodegroupVersionRequest(
                required(input, "nodegroupName"),
                input.has("version") ? kubeVersion(input) : null,
                text(input, "releaseVersion"),
                input.has("launchTemplate") ? template(input.get("launchTemplate")) : null,
                input.path("force").asBoolean(false));
        return answer(eks.updateNodegroupVersion(request, token(input)));
    }

    ObjectNode clusterConfig(JsonNode input) {
        if (!input.at("/upgradePolicy/supportType").asString("").equals("EXTENDED")) {
            throw AwsError.unknownOperation("UpdateClusterConfig for anything but extended support");
        }
        return answer(eks.enableExtendedSupport(token(input)));
    }

    ObjectNode nodegroupConfig(JsonNode input) {
        JsonNode sizes = input.path("scalingConfig");
        if (sizes.isObject()) {
            Nodegroup.Scaling scaling = new Nodegroup.Scaling(
                    number(sizes, "minSize"), number(sizes, "maxSize"), number(sizes, "desiredSize"));
            return answer(eks.scaleNodegroup(required(input, "nodegroupName"), scaling, token(input)));
        }
        if (!input.has("updateConfig")) {
            throw AwsError.unknownOperation("UpdateNodegroupConfig without an updateConfig");
        }
        JsonNode asked = input.get("updateConfig");
        UpdateConfig config = new UpdateConfig(
                number(asked, "maxUnavailable"),
                number(asked, "maxUnavailablePercentage"),
                UpdateConfig.Strategy.valueOf(asked.path("updateStrategy").asString("DEFAULT")));
        return answer(eks.updateNodegroupConfig(required(input, "nodegroupName"), config, token(input)));
    }

    ObjectNode updateAddon(JsonNode input) {
        return answer(eks.updateAddon(addonRequest(input), token(input)));
    }

    ObjectNode createAddon(JsonNode input) {
        return object("addon", EksShapes.addon(eks.createAddon(addonRequest(input), token(input))));
    }

    static Version addonVersion(JsonNode input) {
        return Version.tryParse(required(input, "addonVersion"))
                .orElseThrow(() -> AwsError.invalidParameter("Addon version specified is not supported"));
    }

    private static EksPort.AddonRequest addonRequest(JsonNode input) {
        if (input.has("podIdentityAssociations")) {
            throw AwsError.unknownOperation("a change of pod identity associations");
        }
        return new EksPort.AddonRequest(
                required(input, "addonName"),
                addonVersion(input),
                EksPort.Conflicts.valueOf(input.path("resolveConflicts").asString("NONE")),
                text(input, "configurationValues"),
                text(input, "serviceAccountRoleArn"));
    }

    private static KubeVersion kubeVersion(JsonNode input) {
        String version = required(input, "version");
        return KubeVersion.tryParse(version)
                .filter(parsed -> parsed.toString().equals(version))
                .orElseThrow(() -> AwsError.invalidParameter("unsupported Kubernetes version " + version));
    }

    static Nodegroup.Template template(JsonNode template) {
        if (template.has("id") && template.has("name")) {
            throw AwsError.invalidParameter(
                    "Either provide launch template ID or launch template name in the request.");
        }
        return new Nodegroup.Template(required(template, "id"), Long.parseLong(required(template, "version")));
    }

    private static RequestToken token(JsonNode input) {
        return new RequestToken(required(input, "clientRequestToken"));
    }

    private static ObjectNode answer(Update update) {
        return object("update", EksShapes.update(update));
    }
}
