package dev.upshift.aws;

import static dev.upshift.process.LoggedCalls.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.aws.client.Clients;
import dev.upshift.lab.aws.wire.AwsError;
import dev.upshift.model.Target;
import dev.upshift.process.LoggedCalls;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;

class LoggedCallsTest extends WithFront {
    @TempDir
    private Path folder;

    @Test
    void everyAttemptHasItsStatusAndItsOwnRequestId() throws IOException {
        faults.throttle("eks:ListAddons", 1);
        faults.fail("eks:ListAddons", 1, new AwsError(403, "AccessDeniedException", "Not with " + SECRET));

        List<String> lines = LoggedCalls.of(folder, () -> {
            failureOf(eks::addonNames);
            eks.addonNames();
        });

        assertThat(lines)
                .hasSameSizeAs(front.calls())
                .allMatch(line -> line.matches(
                        "aws \\d+ [0-9a-f-]{36} ListAddons GET HOST/clusters/" + front.clusterName() + "/addons"));
        assertThat(lines).extracting(line -> line.split(" ", -1)[1]).startsWith("429", "403", "200");
        assertThat(lines).extracting(line -> line.split(" ", -1)[2]).doesNotHaveDuplicates();
    }

    @Test
    void assumingARoleIsLoggedUnderItsOwnNameAndATokenIsNot() throws IOException {
        try (AwsSession asRole = open(new Target.Eks(
                front.clusterName(), front.region(), null, "arn:aws:iam::111122223333:role/" + SECRET))) {
            List<String> lines = LoggedCalls.of(folder, () -> {
                asRole.access().token();
                asRole.eks().cluster();
            });

            assertThat(lines)
                    .extracting(line -> line.split(" ", 4)[3])
                    .containsExactly(
                            "AssumeRole POST HOST", "DescribeCluster GET HOST/clusters/" + front.clusterName());
        }
    }

    @Test
    void attemptsThatGetNoAnswerAreLoggedWithoutTheCredentials() throws IOException {
        front.close();
        try (AwsSession signed = FrontSessions.open(
                front.url(),
                session.target(),
                () -> AwsSessionCredentials.create(SECRET, SECRET, SECRET),
                Instant::now)) {
            assertThat(LoggedCalls.of(folder, () -> failureOf(signed.eks()::cluster)))
                    .hasSize(Clients.MAX_ATTEMPTS)
                    .containsOnly(
                            "aws failed:ConnectException - DescribeCluster GET HOST/clusters/" + front.clusterName());
        }
    }
}
