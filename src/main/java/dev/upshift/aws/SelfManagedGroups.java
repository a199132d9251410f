package dev.upshift.aws;

import dev.upshift.aws.client.AwsFailures;
import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.Clients;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.Machine;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.port.PortException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingGroup;
import software.amazon.awssdk.services.autoscaling.model.LaunchTemplateSpecification;
import software.amazon.awssdk.services.autoscaling.model.MixedInstancesPolicy;
import software.amazon.awssdk.services.autoscaling.model.UpdateAutoScalingGroupRequest;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.Tag;

/** The cluster's instances that EKS does not manage, and the Auto Scaling groups that some of them are in. */
record SelfManagedGroups(Clients clients) {
    /** Every node's instance must have this tag, whoever launches it. */
    private static final String CLUSTER_TAG = "kubernetes.io/cluster/";

    List<Machine> machines() {
        List<Filter> filters = List.of(
                Ec2Adapter.filter("tag-key", CLUSTER_TAG + clients.clusterName()),
                Ec2Adapter.filter("instance-state-name", "pending", "running"));
        List<Instance> instances = clients.ec2(
                "DescribeInstances",
                ec2 -> ec2.describeInstancesPaginator(request -> request.filters(filters)).reservations().stream()
                        .flatMap(reservation -> reservation.instances().stream())
                        .filter(instance -> tag(instance, "eks:nodegroup-name").isEmpty())
                        .toList());
        Map<String, Optional<String>> roles = new HashMap<>();
        return instances.stream()
                .map(instance -> new Machine(
                        AwsFields.text(instance.instanceId()),
                        Optional.ofNullable(instance.iamInstanceProfile())
                                .flatMap(profile -> roles.computeIfAbsent(AwsFields.text(profile.arn()), this::roleOf))
                                .orElse(null),
                        tag(instance, "aws:autoscaling:groupName").orElse(null)))
                .toList();
    }

    /** IAM has no endpoint in most closed networks. An unknown role is treated as if it were the shared one. */
    private Optional<String> roleOf(String profileArn) {
        String name = profileArn.substring(profileArn.lastIndexOf('/') + 1);
        return PortException.ifReadable(() -> clients.iam(
                        "GetInstanceProfile",
                        iam -> iam.getInstanceProfile(request -> request.instanceProfileName(name))))
                .map(answer -> answer.instanceProfile())
                .flatMap(profile -> profile.roles().stream().findFirst())
                .map(role -> role.arn());
    }

    private static Optional<String> tag(Instance instance, String key) {
        return instance.tags().stream()
                .filter(tag -> key.equals(tag.key()))
                .findFirst()
                .map(Tag::value);
    }

    Optional<SelfManagedGroup> named(String name) {
        return describe(name).map(group -> selfManaged(name, group));
    }

    private static SelfManagedGroup selfManaged(String name, AutoScalingGroup group) {
        Nodegroup.Scaling sizes = new Nodegroup.Scaling(
                AwsFields.number(group.minSize()),
                AwsFields.number(group.maxSize()),
                AwsFields.number(group.desiredCapacity()));
        String version = templateOf(group)
                .map(template -> Objects.requireNonNullElse(template.version(), "$Default"))
                .orElse(null);
        List<SelfManagedGroup.Member> members = group.instances().stream()
                .filter(instance ->
                        AwsFields.text(instance.lifecycleStateAsString()).matches("InService|Pending.*"))
                .map(instance -> new SelfManagedGroup.Member(
                        AwsFields.text(instance.instanceId()),
                        Optional.ofNullable(instance.launchTemplate())
                                .flatMap(template -> AwsFields.wholeNumber(AwsFields.text(template.version())))
                                .orElse(null)))
                .toList();
        return new SelfManagedGroup(name, sizes, version, members, typesWithOwnTemplate(group));
    }

    private static List<String> typesWithOwnTemplate(AutoScalingGroup group) {
        return Stream.ofNullable(group.mixedInstancesPolicy())
                .flatMap(mixed -> Stream.ofNullable(mixed.launchTemplate()))
                .flatMap(template -> template.overrides().stream())
                .filter(override -> override.launchTemplateSpecification() != null)
                .map(override ->
                        Objects.requireNonNullElse(override.instanceType(), "the types that it selects by attributes"))
                .toList();
    }

    void configure(String name, long version, int max, int desired) {
        AutoScalingGroup group =
                describe(name).orElseThrow(() -> AwsFailures.unreadable("Auto Scaling group " + name, null));
        if (!typesWithOwnTemplate(group).isEmpty()) {
            throw new PortException(
                    PortException.Kind.REFUSED,
                    "Auto Scaling group " + name + " launches " + String.join(", ", typesWithOwnTemplate(group))
                            + " from another launch template, which this plan does not update.",
                    "Remove that template from the mixed instances policy, or replace these nodes yourself.");
        }
        // Auto Scaling describes a template by id and name, but refuses a request that has both.
        LaunchTemplateSpecification template = LaunchTemplateSpecification.builder()
                .launchTemplateId(templateOf(group)
                        .orElseThrow(() -> AwsFailures.unreadable("a launch template for " + name, null))
                        .launchTemplateId())
                .version(Long.toString(version))
                .build();
        UpdateAutoScalingGroupRequest.Builder request = UpdateAutoScalingGroupRequest.builder()
                .autoScalingGroupName(name)
                .maxSize(max)
                .desiredCapacity(desired);
        MixedInstancesPolicy mixed = group.mixedInstancesPolicy();
        if (mixed == null) {
            request.launchTemplate(template);
        } else {
            request.mixedInstancesPolicy(mixed.toBuilder()
                    .launchTemplate(mixed.launchTemplate().toBuilder()
                            .launchTemplateSpecification(template)
                            .build())
                    .build());
        }
        clients.autoScaling("UpdateAutoScalingGroup", client -> client.updateAutoScalingGroup(request.build()));
    }

    private static Optional<LaunchTemplateSpecification> templateOf(AutoScalingGroup group) {
        return Optional.ofNullable(group.launchTemplate())
                .or(() -> Optional.ofNullable(group.mixedInstancesPolicy())
                        .map(mixed -> mixed.launchTemplate())
                        .map(template -> template.launchTemplateSpecification()));
    }

    private Optional<AutoScalingGroup> describe(String name) {
        return new AutoScalingAdapter(clients).describe(name);
    }
}
