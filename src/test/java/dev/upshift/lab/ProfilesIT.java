package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.aws.AwsFront;
import dev.upshift.lab.aws.Backend;
import dev.upshift.lab.tool.Tool;
import dev.upshift.port.ClusterAccess;
import dev.upshift.port.Ports;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged tool, with the files in {@code ~/.aws} as users have them. */
class ProfilesIT {
    @TempDir
    private Path folder;

    @Test
    void aProfileThatNeedsAnMfaCodeIsNamedAsTheCause() throws IOException {
        Ports model = Sandbox.of(ClusterSpec.cluster("shop", "1.32")).ports();
        Path config = Files.writeString(folder.resolve("config"), """
                [profile user]
                aws_access_key_id = test
                aws_secret_access_key = test
                [profile admin]
                source_profile = user
                role_arn = arn:aws:iam::111122223333:role/admin
                mfa_serial = arn:aws:iam::111122223333:mfa/user
                """);
        try (AwsFront front = AwsFront.start(
                Backend.of(model), () -> new ClusterAccess.Endpoint(URI.create("https://127.0.0.1:1"), "Y2E="))) {
            front.faults().deny("sts:AssumeRole");
            Map<String, String> environment = new HashMap<>(front.environment());
            environment.put("AWS_CONFIG_FILE", config.toString());

            assertThat(new Tool(folder, environment)
                            .runAlone("status --cluster shop --profile admin")
                            .expect(2)
                            .err()
                            .replaceAll("\\s+", " "))
                    .contains("has mfa_serial", "aws configure export-credentials --profile admin");
        }
    }
}
