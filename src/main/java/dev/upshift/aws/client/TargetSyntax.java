package dev.upshift.aws.client;

import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.AwsNames;
import java.util.regex.Pattern;

/** Rejects names that are not valid in AWS, before they become part of a URL. */
public final class TargetSyntax {

    private TargetSyntax() {}

    public static void checkCluster(String name) {
        String fix = name.startsWith("arn:")
                ? "Give --cluster only the part after 'cluster/', and the Region with --region."
                : "Give --cluster a name as 'aws eks list-clusters' prints it: up to 100 letters, digits,"
                        + " hyphens and underscores.";
        require(AwsNames.CLUSTER, name, "the name of an EKS cluster", fix);
    }

    public static void checkRegion(String region) {
        require(AwsNames.REGION, region, "the name of an AWS Region", "Give --region a name such as eu-west-1.");
    }

    public static void checkRole(String arn) {
        require(
                AwsNames.ROLE,
                arn,
                "the ARN of an IAM role",
                "Give --role-arn an ARN such as arn:aws:iam::111122223333:role/upgrader.");
    }

    private static void require(Pattern form, String text, String what, String fix) {
        if (!form.matcher(text).matches()) {
            throw UpshiftException.usage("'" + text + "' is not " + what + ".", fix);
        }
    }
}
