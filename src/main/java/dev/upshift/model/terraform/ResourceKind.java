package dev.upshift.model.terraform;

import java.util.Arrays;
import java.util.List;

/** The types of resource whose loss can break a cluster, lock people or nodes out of it, or delete data. */
public enum ResourceKind {
    CLUSTER("cluster", "That deletes the cluster and everything that runs in it.", "aws_eks_cluster"),
    NODEGROUP(
            "node group",
            "EKS terminates its nodes after five minutes, even if pods still run on them.",
            "aws_eks_node_group"),
    FARGATE_PROFILE("Fargate profile", "EKS deletes its pods with it.", "aws_eks_fargate_profile"),
    ADDON("add-on", "Unless it is preserved, its pods are deleted with it.", "aws_eks_addon"),
    SCALING_GROUP("Auto Scaling group", "Its instances are terminated without a drain.", "aws_autoscaling_group"),
    LAUNCH_TEMPLATE("launch template", "A node group that uses it can no longer launch nodes.", "aws_launch_template"),

    /** No type is its own: it is one of the Kubernetes objects, and is known by its name. */
    AWS_AUTH("aws-auth ConfigMap", "The people and the nodes that aws-auth maps are locked out of the cluster."),
    ACCESS_ENTRY(
            "access entry",
            "The people or the nodes that use its IAM principal are locked out of the cluster.",
            "aws_eks_access_entry"),
    ACCESS_POLICY(
            "access policy association",
            "Its IAM principal loses those permissions in the cluster.",
            "aws_eks_access_policy_association"),
    IDENTITY_PROVIDER(
            "identity provider",
            "Everyone who signs in through it is locked out of the cluster.",
            "aws_eks_identity_provider_config"),
    POD_IDENTITY(
            "Pod Identity association",
            "The pods of its service account lose their access to AWS.",
            "aws_eks_pod_identity_association"),
    OIDC_PROVIDER(
            "OIDC provider",
            "No pod can assume an IAM role that trusts this provider.",
            "aws_iam_openid_connect_provider"),
    ROLE(
            "IAM role",
            "Everything that has assumed the role loses its access, and access entries do not carry over to a new role.",
            "aws_iam_role"),
    ROLE_POLICY(
            "policy",
            "A role that the cluster or its nodes use loses those permissions.",
            "aws_iam_role_policy",
            "aws_iam_role_policy_attachment",
            "aws_iam_policy_attachment"),
    INSTANCE_PROFILE(
            "instance profile",
            "Nodes that use it lose their credentials, and new ones cannot launch.",
            "aws_iam_instance_profile"),

    NETWORK(
            "network resource",
            "The cluster or its nodes may depend on it to reach each other.",
            "aws_vpc",
            "aws_subnet",
            "aws_security_group"),
    NETWORK_RULE(
            "security group rule",
            "The cluster's nodes or its users may no longer reach the control plane, or it them.",
            "aws_security_group_rule",
            "aws_vpc_security_group_ingress_rule",
            "aws_vpc_security_group_egress_rule"),

    KEY(
            "KMS key",
            "What it encrypts, such as the cluster's Secrets and its volumes, can no longer be read.",
            "aws_kms_key",
            "aws_kms_external_key",
            "aws_kms_replica_key"),
    /** Destroying this resource leaves the policy on its key, so only its edits matter. */
    KEY_POLICY("key policy", "", "aws_kms_key_policy"),
    NAMESPACE(
            "namespace",
            "Everything in the namespace is deleted with it, including its PersistentVolumeClaims.",
            "kubernetes_namespace",
            "kubernetes_namespace_v1"),
    /** Known by the kind in its manifest. */
    CRD("CRD", "Every object of its kind is deleted with it."),
    LOG_GROUP(
            "log group",
            "The control plane's logs are deleted with it, including the audit log.",
            "aws_cloudwatch_log_group"),
    STORAGE(
            "data store",
            "The data in it is deleted with it.",
            "aws_ebs_volume",
            "aws_efs_file_system",
            "aws_fsx_lustre_file_system",
            "aws_fsx_ontap_file_system",
            "aws_fsx_openzfs_file_system",
            "aws_fsx_windows_file_system",
            "aws_s3_bucket",
            "aws_ecr_repository",
            "aws_db_instance",
            "aws_rds_cluster",
            "aws_dynamodb_table",
            "kubernetes_persistent_volume",
            "kubernetes_persistent_volume_v1",
            "kubernetes_persistent_volume_claim",
            "kubernetes_persistent_volume_claim_v1"),
    OTHER("resource", "");

    private final String noun;
    private final String loss;
    private final List<String> types;

    ResourceKind(String noun, String loss, String... types) {
        this.noun = noun;
        this.loss = loss;
        this.types = List.of(types);
    }

    public static ResourceKind of(String type) {
        return Arrays.stream(values())
                .filter(kind -> kind.types.contains(type))
                .findFirst()
                .orElse(OTHER);
    }

    public String noun() {
        return noun;
    }

    /** The consequence of destroying it, as a sentence. */
    public String loss() {
        return loss;
    }

    /** Whether it is the cluster, or a part of it that an upgrade changes. */
    public boolean isEks() {
        return this == CLUSTER || this == NODEGROUP || this == FARGATE_PROFILE || this == ADDON;
    }

    /** Whether it shows what the cluster depends on, or who has access, even if it does not change. */
    public boolean isContext() {
        return isEks()
                || this == LAUNCH_TEMPLATE
                || this == INSTANCE_PROFILE
                || this == ACCESS_ENTRY
                || this == AWS_AUTH;
    }
}
