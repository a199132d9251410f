package dev.upshift.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.app.Permissions;
import dev.upshift.lab.aws.AwsFront;
import dev.upshift.lab.aws.Backend;
import dev.upshift.lab.aws.ShopPermissions;
import dev.upshift.lab.cluster.Authority;
import dev.upshift.lab.cluster.ControlPlane;
import dev.upshift.model.KubeVersion;
import dev.upshift.port.ClusterAccess;
import dev.upshift.process.Program;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.store.ToolVersion;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The bundle, unpacked into a path with a space and run through a symbolic link, with no Java on the PATH. */
@Tag("bundle")
class BundleIT {
    private static final String RELEASE = "upshift-" + ToolVersion.get();
    private static final String SHARED = " source: shared objects file";
    private static final String START_URL = "https://sso.example.com/start";
    private static final Duration LIMIT = Duration.ofMinutes(5);

    @TempDir
    private static Path folder;

    private static Path bundle;
    private static Path home;

    @BeforeAll
    static void unpack() throws IOException {
        Path parent = Files.createDirectories(folder.resolve("my tools"));
        try (DirectoryStream<Path> bundles = Files.newDirectoryStream(Path.of("target"), RELEASE + "-*-*.tar.gz")) {
            List<Path> found = new ArrayList<>();
            bundles.forEach(found::add);
            assertThat(found).as("the bundle; -Pbundle builds it").hasSize(1);
            bundle = found.get(0);
        }
        succeed(Program.of(List.of("tar", "-xzf", bundle.toString(), "-C", parent.toString())));
        home = parent.resolve(RELEASE);
        Path bin = Files.createDirectories(folder.resolve("bin"));
        Files.createSymbolicLink(bin.resolve("upshift"), bin.relativize(home.resolve("bin/upshift")));
        for (String name : List.of("readlink", "dirname", "date", "ls", "cksum", "sed", "mkdir")) {
            Files.createSymbolicLink(
                    bin.resolve(name),
                    Stream.of(System.getenv("PATH").split(File.pathSeparator))
                            .map(entry -> Path.of(entry, name))
                            .filter(Files::isExecutable)
                            .findFirst()
                            .orElseThrow());
        }
    }

    private static String succeed(Program program) throws IOException {
        Program.Ended ended = program.run(LIMIT);
        assertThat(ended.exit()).as(() -> ended.errors() + ended.text()).isZero();
        return ended.text();
    }

    /** It has no cache to write to, so any class archive is the bundle's own. */
    private static String run(Map<String, String> variables, String javaFlags, String words, Object... more)
            throws IOException {
        List<String> command =
                new ArrayList<>(List.of(folder.resolve("bin/upshift").toString()));
        command.addAll(List.of(words.split(" ")));
        Stream.of(more).map(Object::toString).forEach(command::add);
        return succeed(Program.of(command).with(environment -> {
            environment.clear();
            environment.putAll(Map.of(
                    "PATH", folder.resolve("bin").toString(),
                    "HOME", folder.toString(),
                    "JAVA_HOME", "/nonexistent",
                    "XDG_CACHE_HOME", "/dev/null/cache",
                    "AWS_EC2_METADATA_DISABLED", "true",
                    "AWS_ENDPOINT_URL", "http://127.0.0.1:1",
                    "KUBECONFIG", "/nonexistent",
                    "UPSHIFT_JAVA_OPTS", "-Duser.home=" + folder + " " + javaFlags));
            environment.putAll(variables);
        }));
    }

    @Test
    void theDownloadIsUnder110Megabytes() throws IOException {
        assertThat(Files.size(bundle)).isLessThan(110_000_000);
    }

    @Test
    void theDemoRunsFromTheClassArchiveInAForeignLocale() throws IOException {
        Path classes = folder.resolve("demo-classes");

        String out = run(
                Map.of("TZ", "Asia/Kolkata"), "-Xshare:on -Duser.language=tr -Xlog:class+load:file=" + classes, "demo");

        assertThat(out).contains("1.36");
        assertThat(classes)
                .content()
                .contains("dev.upshift.cli.Main" + SHARED, "jackson.databind.ObjectMapper" + SHARED);
    }

    @Test
    void aCopyThatLostItsModificationTimesStillRuns() throws IOException {
        Path jar = home.resolve("upshift.jar");
        FileTime packed = Files.getLastModifiedTime(jar);
        Files.setLastModifiedTime(jar, FileTime.from(packed.toInstant().plusSeconds(60)));
        try {
            assertThat(run(Map.of(), "", "--version")).isEqualTo("upshift " + ToolVersion.get() + "\n");
        } finally {
            Files.setLastModifiedTime(jar, packed);
        }
    }

    @Test
    void aMaintenanceWindowCanNameATimeZone() throws IOException {
        Path box = folder.resolve("box");
        Path settings = Files.writeString(
                folder.resolve("windows.yaml"),
                "maintenance: {timeZone: Europe/Berlin, windows: [{days: [Mon-Thu], start: '22:00', end: '2:00'}]}");
        Path plan = folder.resolve("plan.json");
        run(Map.of(), "", "sandbox create", box);

        run(
                Map.of(),
                "",
                "plan upgrade --to 1.33 " + Lab.AS_OF + " --sandbox",
                box,
                "--config",
                settings,
                "--save",
                plan);

        assertThat(plan).content().contains("Europe/Berlin");
    }

    @Test
    void theRuntimeHasItsLicencesAndTrustsAmazonsAuthorities() throws IOException, GeneralSecurityException {
        assertThat(Stream.of("LICENSE", "java.base/LICENSE")
                        .map(home.resolve("runtime/legal")::resolve)
                        .filter(Files::exists))
                .anySatisfy(
                        licence -> assertThat(licence).content().contains("GNU General Public License", "CLASSPATH"));
        KeyStore trusted = KeyStore.getInstance(
                home.resolve("runtime/lib/security/cacerts").toFile(), (char[]) null);
        List<String> subjects = new ArrayList<>();
        for (String alias : Collections.list(trusted.aliases())) {
            subjects.add(((X509Certificate) trusted.getCertificate(alias))
                    .getSubjectX500Principal()
                    .getName());
        }
        assertThat(String.join("\n", subjects)).contains("CN=Amazon Root CA 1", "CN=Amazon Root CA 3");
    }

    /** Both servers have only elliptic curve certificates. */
    @Test
    void itSignsInWithSsoAndReadsAClusterOverTls() throws IOException, GeneralSecurityException {
        ClusterSpec spec =
                ClusterSpec.cluster("shop", "1.34").with(GroupSpec.named("apps").nodes(2));
        try (ControlPlane plane = new ControlPlane(folder.resolve("control-plane"));
                AwsFront front = AwsFront.start(
                        Backend.of(Sandbox.of(spec).ports()),
                        () -> new ClusterAccess.Endpoint(
                                plane.endpoint(), plane.authority().data()))) {
            plane.webhooks().reviewTokensWith(front.tokenReviews()::answer);
            plane.runApiServerAlone(KubeVersion.parse("1.34"));
            front.tokenReviews().groups("upshift-read");
            plane.rbac()
                    .create(ShopPermissions.of(new Permissions.Need(false, true, List.of()))
                            .rbac());
            Authority amazon = new Authority();
            Map<String, String> variables = new HashMap<>(front.environment());
            variables.put(
                    "AWS_ENDPOINT_URL",
                    front.alsoServeOn(amazon.server("127.0.0.1")).toString());
            variables.put("AWS_CONFIG_FILE", signIn(front.region()).toString());
            Path classes = folder.resolve("status-classes");
            String flags = "-Xshare:on -Djavax.net.ssl.trustStore=" + trustStore(amazon);

            String status =
                    run(variables, flags + " -Xlog:class+load:file=" + classes, "status --cluster shop --profile sso");
            run(variables, flags, "snapshot --cluster shop --save", folder.resolve("shop.json"));

            assertThat(status).contains("shop", "1.34", "apps");
            assertThat(front.calls().get(0).accessKeyId())
                    .as("the SSO role's key")
                    .isNotEqualTo(AwsFront.ACCESS_KEY_ID);
            assertThat(front.actions()).contains("eks:DescribeCluster", "ec2:DescribeSubnets");
            assertThat(plane.callsOfUpshift()).isNotEmpty();
            assertThat(classes)
                    .content()
                    .contains("eks.DefaultEksClient" + SHARED, "jdkhttp.JdkHttpClientImpl" + SHARED);
        }
    }

    /** Leaves what {@code aws sso login} would, and returns the config file. */
    private static Path signIn(String region) throws IOException, GeneralSecurityException {
        String name =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest("company".getBytes(UTF_8)));
        Files.writeString(
                Files.createDirectories(folder.resolve(".aws/sso/cache")).resolve(name + ".json"), """
                {"accessToken": "%s", "expiresAt": "%s", "region": "%s", "startUrl": "%s"}
                """.formatted(
                                AwsFront.SIGN_IN_TOKEN,
                                Instant.now().plus(Duration.ofHours(8)).truncatedTo(ChronoUnit.SECONDS),
                                region,
                                START_URL));
        return Files.writeString(folder.resolve(".aws/config"), """
                [profile sso]
                sso_session = company
                sso_account_id = 111122223333
                sso_role_name = Reader
                [sso-session company]
                sso_region = %s
                sso_start_url = %s
                """.formatted(region, START_URL));
    }

    private static Path trustStore(Authority authority) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setCertificateEntry(
                "authority",
                CertificateFactory.getInstance("X.509")
                        .generateCertificate(
                                new ByteArrayInputStream(authority.pem().getBytes(UTF_8))));
        Path file = folder.resolve("trusted.jks");
        try (OutputStream out = Files.newOutputStream(file)) {
            store.store(out, "changeit".toCharArray());
        }
        return file;
    }
}
