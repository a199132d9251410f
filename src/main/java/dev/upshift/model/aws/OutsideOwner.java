package dev.upshift.model.aws;

import dev.upshift.model.Owner;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A tool other than Terraform that has created an EKS resource, and still manages its version.
 *
 * @param stack the CloudFormation stack, where there is one
 */
public record OutsideOwner(Owner owner, @Nullable String stack) {
    private static final String STACK = "aws:cloudformation:stack-name";

    private static final Map<String, Owner> MARKS = Map.of(
            "alpha.eksctl.io/", Owner.EKSCTL,
            "eksctl.cluster.k8s.io/", Owner.EKSCTL,
            "crossplane-", Owner.CROSSPLANE,
            "services.k8s.aws/", Owner.ACK);

    /** The CDK ends each logical id with a hash of the construct's path. */
    private static final Pattern CDK_LOGICAL_ID = Pattern.compile(".+[0-9A-F]{8}");

    public static Optional<OutsideOwner> of(Map<String, String> tags) {
        String stack = tags.get(STACK);
        boolean cdk = CDK_LOGICAL_ID
                .matcher(tags.getOrDefault("aws:cloudformation:logical-id", ""))
                .matches();
        return MARKS.entrySet().stream()
                .filter(mark -> tags.keySet().stream().anyMatch(key -> key.startsWith(mark.getKey())))
                .map(Map.Entry::getValue)
                .sorted()
                .findFirst()
                .or(() -> Optional.ofNullable(stack).map(name -> cdk ? Owner.CDK : Owner.CLOUDFORMATION))
                .map(owner -> new OutsideOwner(owner, stack));
    }

    /** Whether a tag says who has created a resource. A copy of the resource must not have it. */
    public static boolean isMark(String key) {
        return key.startsWith("aws:") || MARKS.keySet().stream().anyMatch(key::startsWith);
    }
}
