package dev.upshift.cli.setup;

import dev.upshift.app.Permissions;
import dev.upshift.aws.client.Partitions;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.model.ExitCode;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.AwsNames;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "iam-policy",
        description =
                "Print the least-privilege IAM policy and Kubernetes RBAC that Upshift needs, including those for the health checks of the settings.",
        footer = "  upshift iam-policy --cluster-name shop --apply --only iam")
public final class IamPolicyCommand extends Subcommand {
    public enum Only {
        IAM,
        RBAC
    }

    @Option(names = "--apply", description = "Include the permissions to change a cluster.")
    private boolean applies;

    @Option(names = "--read-only", description = "Include only read permissions (the default).")
    private boolean readOnly;

    @Option(
            names = {"--cluster-name", "--cluster"},
            paramLabel = "NAME",
            description = "The cluster name that replaces CLUSTER in the policy.")
    private String cluster = "CLUSTER";

    @Option(
            names = "--partition",
            paramLabel = "NAME",
            description = "The AWS partition, such as aws-us-gov or aws-cn (default: the Region's partition).")
    private @Nullable String partition;

    @Option(
            names = "--region",
            paramLabel = "REGION",
            description = "The cluster's Region (default: from the AWS profile).")
    private @Nullable String region;

    @Option(
            names = "--pass-role",
            paramLabel = "ARN",
            description =
                    "A node role or add-on role that may be passed to EKS and EC2. By default, every role may be passed.")
    private List<String> passedRoles = new ArrayList<>();

    @Option(
            names = "--no-secrets",
            description = "Omit the permission to list Secrets. Upshift then cannot read Helm releases.")
    private boolean noSecrets;

    @Option(names = "--only", paramLabel = "PART", description = "Print only iam or rbac, ready to save or to pipe.")
    private @Nullable Only only;

    @Override
    public ExitCode run() {
        if (applies && readOnly) {
            throw UpshiftException.usage(
                    "--read-only and --apply cannot be used together.", "Give --read-only or --apply, not both.");
        }
        if (!AwsNames.CLUSTER.matcher(cluster).matches()) {
            throw UpshiftException.usage(
                    "'" + cluster + "' is not a valid EKS cluster name.",
                    "Give it as 'aws eks list-clusters' prints it.");
        }
        Permissions.Need need = new Permissions.Need(
                applies,
                !noSecrets,
                root().context().settings().run().healthOrDefaults().checks());
        Permissions permissions = Permissions.of(need, scope());
        String iam = Json.PRETTY.writeValueAsString(permissions.iam()) + "\n";
        if (only == null) {
            print(
                    DocumentKind.PERMISSIONS,
                    permissions,
                    style -> "# IAM policy\n" + iam + "\n# Kubernetes RBAC\n" + need.rbacAsYaml());
        } else {
            print(style -> only == Only.IAM ? iam : need.rbacAsYaml());
        }
        return ExitCode.OK;
    }

    private Permissions.Scope scope() {
        String ofRegion = region == null ? null : Partitions.ofRegion(region);
        String chosen =
                Optional.ofNullable(partition == null ? ofRegion : partition).orElseGet(Partitions::ofThisMachine);
        if (!AwsNames.PARTITION.matcher(chosen).matches()) {
            throw UpshiftException.usage(
                    "'" + chosen + "' is not an AWS partition.",
                    "Give the second part of the cluster's ARN, such as aws, aws-us-gov or aws-cn.");
        }
        if (ofRegion != null && !ofRegion.equals(chosen)) {
            throw UpshiftException.usage(
                    "The Region " + region + " is in the partition " + ofRegion + ", not in " + chosen + ".",
                    "Give only one of --region and --partition.");
        }
        for (String role : passedRoles) {
            if (!role.startsWith("arn:" + chosen + ":iam::") || !role.contains(":role/")) {
                throw UpshiftException.usage(
                        "'" + role + "' is not the ARN of an IAM role in the partition " + chosen + ".",
                        "Write it like arn:" + chosen + ":iam::111122223333:role/eks-node. The name may contain a *.");
            }
        }
        return new Permissions.Scope(cluster, chosen, passedRoles);
    }
}
