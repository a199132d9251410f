package dev.upshift.aws;

import static dev.upshift.aws.WithFront.problemOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AwsSessionTest {
    @ParameterizedTest
    @CsvSource({
        "'', eu-west-1, , list-clusters",
        "../other, eu-west-1, , list-clusters",
        "arn:aws:eks:eu-west-1:111122223333:cluster/shop, eu-west-1, , after 'cluster/'",
        "shop, eu-west-1a, , --region",
        "shop, Ireland, , --region",
        "shop, eu-west-1, upgrader, --role-arn",
        "shop, eu-west-1, arn:aws:iam::111122223333:user/me, --role-arn"
    })
    void aNameThatAwsCouldNotHaveGivenIsBadUsage(String cluster, String region, String role, String advice) {
        Problem problem = problemOf(() -> AwsSession.open(cluster, region, null, role));

        assertThat(problem.reason()).isEqualTo(Reason.BAD_USAGE);
        assertThat(problem.fix()).contains(advice);
    }

    @ParameterizedTest
    @CsvSource({
        "ap-southeast-7, arn:aws:iam::111122223333:role/teams/platform/upgrader",
        "us-gov-west-1, arn:aws-us-gov:iam::111122223333:role/upgrader",
        "eusc-de-east-1, arn:aws-eusc:iam::111122223333:role/upgrader"
    })
    void everyPartitionsNamesAreTaken(String region, String role) {
        try (AwsSession session = AwsSession.open("Shop_2", region, null, role)) {
            assertThat(session.target()).isEqualTo(new Target.Eks("Shop_2", region, null, role));
        }
    }
}
