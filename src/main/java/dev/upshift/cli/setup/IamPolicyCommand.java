package dev.upshift.cli.setup;

import dev.upshift.app.Permissions;
import dev.upshift.aws.client.Partitions;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Reason;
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
        description = "Print the least IAM policy and Kubernetes RBAC that Upshift needs.",
        footer = "  upshift iam-policy --cluster-name shop --apply --only iam")
public final class IamPolicyCommand extends Subcommand {
    public enum Only {
        IAM,
        RBAC
    }

    @Option(names = "--apply", description = "Enough to change a cluster, and not only to read it.")
    private boolean applies;

    @Option(names = "--read-only", description = "Enough to read it (the default).")
    private boolean readOnly;

    @Option(
            names = {"--cluster-name", "--cluster"},
            paramLabel = "NAME",
            description = "Put in place of CLUSTER in the policy.")
    private String cluster = "CLUSTER";

    @Option(
            names = "--partition",
            paramLabel = "NAME",
            description = "The AWS partition, such as aws-us-gov or aws-cn, if not that of the Region.")
    private @Nullable String partition;

    @Option(names = "--region", paramLabel = "REGION", description = "The cluster's Region, if not the AWS profile's.")
    private @Nullable String region;

    @Option(
            names = "--pass-role",
            paramLabel = "ARN",
            description =
                    "A node role or add-on role that may be passed to EKS and EC2. Without any, every role may be.")
    private List<String> passedRoles = new ArrayList<>();

    @Option(names = "--no-secrets", description = "Leave out the right to list Secrets, and so Helm's releases.")
    private boolean noSecrets;

    @Option(names = "--only", paramLabel = "PART", description = "iam or rbac, ready to save or to pipe.")
    private @Nullable Only only;

    @Override
    public ExitCode run() {
        if (applies && readOnly) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "A policy is for reading only, or for applying too.",
                    "Give --read-only or --apply, not both.");
        }
        if (!AwsNames.CLUSTER.matcher(cluster).matches()) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "'" + cluster + "' is not the name of an EKS cluster.",
                    "Give it as 'aws eks list-clusters' prints it.");
        }
        Permissions.Need need = new Permissions.Need(applies, !noSecrets);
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
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "'" + chosen + "' is not an AWS partition.",
                    "Give the second part of the cluster's ARN, such as aws, aws-us-gov or aws-cn.");
        }
        if (ofRegion != null && !ofRegion.equals(chosen)) {
            throw new UpshiftException(
                    Reason.BAD_USAGE,
                    "The Region " + region + " is in the partition " + ofRegion + ", not in " + chosen + ".",
                    "Give only one of --region and --partition.");
        }
        for (String role : passedRoles) {
            if (!role.startsWith("arn:" + chosen + ":iam::") || !role.contains(":role/")) {
                throw new UpshiftException(
                        Reason.BAD_USAGE,
                        "'" + role + "' is not the ARN of an IAM role in the partition " + chosen + ".",
                        "Write it like arn:" + chosen + ":iam::111122223333:role/eks-node. The name may hold a *.");
            }
        }
        return new Permissions.Scope(cluster, chosen, passedRoles);
    }
}
