package dev.upshift.fix;

import static dev.upshift.fix.Repository.application;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.Shell;
import dev.upshift.model.Owner;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.ControllerSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code fix --plan} edits at each point of a plan. */
class FixPlanTest {
    private static final String FIX = "fix repo --plan p.json --write";

    @TempDir
    private Path folder;

    private Shell planned(String settings, String to, ControllerSpec... components) {
        ClusterSpec spec = ClusterSpec.cluster("shop", "1.32")
                .with(GroupSpec.named("system").nodes(3));
        Stream.of(components).forEach(component -> spec.with(component.ownedBy(Owner.ARGO_CD)));
        Shell shell = new Shell(folder).withSandbox(spec);
        shell.write("upshift.yaml", settings);
        shell.run("plan upgrade --sandbox box --save p.json --to", to).expect(0);
        return shell;
    }

    private Shell withIstio() {
        return planned(
                "components: {istio: upgrade}",
                "1.34",
                ControllerSpec.of("istiod", "r.example/istio/pilot:1.25.2", "1.25.2"));
    }

    @Test
    void onlyTheNextManualStepIsMadeHoweverOftenItRuns() {
        Shell shell = withIstio();
        shell.write("repo/mesh.yaml", application("istiod", "istiod", "1.25.2"));
        shell.write("repo/bootstrap.yaml", Repository.helmRelease("istiod", "1.25.2"));
        shell.write("repo/base.yaml", application("base", "base", "1.25.2"));
        shell.run("apply p.json --yes").expect(5);

        assertThat(shell.run(FIX).expect(0).error())
                .contains("Its turn comes after 1.33/controller/istio@1.26/upgrade");
        assertThat(shell.run(FIX).expect(0).out()).isEmpty();

        assertThat(shell.read("repo/mesh.yaml")).isEqualTo(application("istiod", "istiod", "1.26.0"));
        assertThat(shell.read("repo/bootstrap.yaml")).contains("1.25.2");
        assertThat(shell.read("repo/base.yaml")).isEqualTo(application("base", "base", "1.26.0"));
    }

    @Test
    void ofSeveralPinsOnlyThatOfThePlansClusterIsEdited() {
        Shell shell = withIstio();
        String old = application("istiod", "istiod", "1.25.2");
        shell.write("repo/a/mesh.yaml", old);
        shell.write("repo/b/mesh.yaml", old);
        assertThat(shell.run(FIX).expect(3).error()).contains("Give only the path that belongs to the cluster shop");

        shell.write("repo/shop/mesh.yaml", old);
        shell.run(FIX).expect(0);
        shell.run(FIX).expect(0);

        assertThat(shell.read("repo/shop/mesh.yaml")).contains("1.26.0");
        assertThat(List.of(shell.read("repo/a/mesh.yaml"), shell.read("repo/b/mesh.yaml")))
                .containsOnly(old);
    }

    @ParameterizedTest
    @CsvSource({
        "istiod, 1.23.0, but the cluster runs 1.25.2",
        "istiod, 1.25.x, is the range",
        "shop, 1.25.2, No file under these paths"
    })
    void aStepThatCannotBeMadeIsLeft(String chart, String version, String reason) {
        Shell shell = withIstio();
        shell.write("repo/mesh.yaml", application("istiod", chart, version));

        Shell.Ran ran = shell.run(FIX).expect(3);

        assertThat(ran.error()).contains(reason);
        assertThat(ran.out()).isEmpty();
    }

    @Test
    void aControllerWaitsForItsIamStep() {
        Shell shell = planned(
                "{}", "1.33", ControllerSpec.karpenter("1.3.3", "system").lacking("iam:ListInstanceProfiles"));
        shell.write("repo/k.yaml", application("karpenter", "karpenter", "1.3.3"));

        Shell.Ran ran = shell.run(FIX).expect(3);

        assertThat(ran.error()).contains("iam:ListInstanceProfiles", "Its turn comes after");
        assertThat(ran.out()).isEmpty();
    }

    @Test
    void anEksctlFileFollowsTheCluster() {
        Shell shell = planned("{}", "1.33");
        String config = """
    apiVersion: eksctl.io/v1alpha5
    kind: ClusterConfig
    metadata: {name: %s, version: %s}
    addons:
      - {name: coredns, version: latest}
      - {name: kube-proxy, version: %s}
    managedNodeGroups:
      - {name: system, releaseVersion: '%s'}
    """;
        String other = config.formatted("other", "1.29", "v1.29.0-eksbuild.1", "1.29.0-20240101");
        shell.write("repo/other.yaml", other);
        shell.write("repo/shop.yaml", other.replace("other", "shop"));
        shell.run("apply p.json --yes").expect(0);

        shell.run(FIX).expect(0);

        shell.run("snapshot --sandbox box --save s.json").expect(0);
        Snapshot.Eks eks = Documents.read(folder.resolve("s.json"), DocumentKind.SNAPSHOT, Snapshot.class)
                .eks();
        assertThat(shell.read("repo/shop.yaml"))
                .isEqualTo(config.formatted(
                        "shop",
                        "1.33",
                        eks.addon("kube-proxy").orElseThrow().version(),
                        eks.nodegroup("system").orElseThrow().releaseVersion()));
        assertThat(shell.read("repo/other.yaml")).isEqualTo(other);
    }

    @Test
    void aManualStepOfEksctlIsWrittenAheadOfTheCluster() {
        Shell shell = planned("owners: [{object: Cluster/shop, owner: eksctl}]", "1.33");
        shell.write(
                "repo/shop.yaml",
                "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: shop, version: \"1.32\"}\n");
        shell.run("apply p.json --yes").expect(5);

        shell.run(FIX).expect(0);

        assertThat(shell.read("repo/shop.yaml")).contains("version: \"1.33\"");
    }
}
