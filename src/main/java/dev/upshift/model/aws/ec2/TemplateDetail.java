package dev.upshift.model.aws.ec2;

import dev.upshift.model.aws.Nodegroup;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The bootstrap settings of a launch template version. The user data itself can hold secrets, and is not kept.
 *
 * @param amazonLinux2Only what its user data uses that only Amazon Linux 2 has
 * @param hopLimit of the instance metadata service, if the version sets one
 */
public record TemplateDetail(
        Nodegroup.Template template,
        UserData userData,
        List<String> amazonLinux2Only,
        @Nullable Integer hopLimit) {
    private static final List<String> AMAZON_LINUX_2_ONLY = List.of(
            "bootstrap.sh",
            "kubelet-config.json",
            "KUBELET_EXTRA_ARGS",
            "max-pods-calculator.sh",
            "amazon-linux-extras",
            "/etc/docker");
    private static final Pattern SCRIPT = Pattern.compile("(?m)^#!|^#cloud-|text/x-shellscript|text/cloud-");
    private static final Pattern TOML = Pattern.compile("(?m)^\\s*\\[?settings\\b");

    public enum UserData {
        NONE,
        /** nodeadm's configuration alone, which AL2023 reads. */
        NODE_CONFIG,
        /** Bottlerocket's settings. */
        TOML,
        /** Scripts or cloud-init directives, or anything else. */
        SCRIPT
    }

    public static TemplateDetail of(Nodegroup.Template template, String userData, @Nullable Integer hopLimit) {
        String code = userData.replaceAll("(?m)^\\s*#[^!].*$", "");
        return new TemplateDetail(
                template,
                kindOf(userData),
                AMAZON_LINUX_2_ONLY.stream().filter(code::contains).toList(),
                hopLimit);
    }

    private static UserData kindOf(String text) {
        if (text.isBlank()) {
            return UserData.NONE;
        }
        if (SCRIPT.matcher(text).find()) {
            return UserData.SCRIPT;
        }
        if (text.contains("node.eks.aws")) {
            return UserData.NODE_CONFIG;
        }
        return TOML.matcher(text).find() ? UserData.TOML : UserData.SCRIPT;
    }
}
