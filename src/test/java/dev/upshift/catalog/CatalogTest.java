package dev.upshift.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.store.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogTest {
    private static final Catalog CATALOG = Catalog.bundled();

    @TempDir
    Path dir;

    @Test
    void theCalendarHasNoGapsAndEveryVersionsDatesAreInOrder() {
        List<ClusterVersion> versions = CATALOG.calendar().clusterVersions();

        assertThat(versions.subList(1, versions.size()))
                .extracting(ClusterVersion::version)
                .isEqualTo(
                        versions.get(0).version().upgradesTo(CATALOG.calendar().newest()));
        assertThat(versions)
                .allSatisfy(version -> assertThat(version.standardSupportEnds())
                        .isStrictlyBetween(version.released(), version.extendedSupportEnds()));
    }

    @Test
    void extendedSupportCosts365DollarsAMonthMore() {
        assertThat(CATALOG.calendar().dollarsPerHour().extendedSurchargePerMonth())
                .isEqualByComparingTo("365");
    }

    @Test
    void anImageIsKnownOnlyWhereItsTagIsTheAddonsRelease() {
        assertThat(CATALOG.imageOf("vpc-cni")).contains("amazon-k8s-cni");
        assertThat(CATALOG.imageOf("eks-pod-identity-agent")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            VPC_CNI    | env.WARM_ENI_TARGET | "1"                        | true
            VPC_CNI    | env.WARM_ENI_TARGET | "2"                        | false
            VPC_CNI    | env.WARM_IP_TARGET  | "5"                        | false
            VPC_CNI    | env.VPC_ID          | "vpc-0123"                 | true
            VPC_CNI    | resources           | {"requests":{"cpu":"10m"}} | true
            KUBE_PROXY | mode                | "ipvs"                     | false
            KUBE_PROXY | ipvs.scheduler      | ""                         | true
            COREDNS    | replicaCount        | 3                          | false
            COREDNS    | tolerations         | []                         | false
            """)
    void aSettingIsStockOnlyAtAValueThatEksShips(DefaultAddon addon, String path, String json, boolean stock) {
        AddonSetting setting = new AddonSetting(path, Json.MAPPER.readTree(json));

        assertThat(CATALOG.stockSettings().isStock(addon, setting)).isEqualTo(stock);
    }

    @Test
    void corefilesCompareWithoutTheirWhiteSpace() {
        String stock = ".:53 { errors health { lameduck 5s } ready kubernetes cluster.local in-addr.arpa ip6.arpa {"
                + " pods insecure fallthrough in-addr.arpa ip6.arpa } prometheus :9153 forward . /etc/resolv.conf"
                + " cache 30 loop reload loadbalance }";

        assertThat(isStockCorefile(stock)).isTrue();
        assertThat(isStockCorefile(stock.replace("cache 30", "cache 300"))).isFalse();
    }

    @Test
    void anOverlayAddsAndChangesEntriesAndKeepsTheRest() throws IOException {
        Files.writeString(dir.resolve("calendar.yaml"), """
                versions:
                  1.40: {released: 2028-01-01, standardSupportEnds: 2029-03-01, extendedSupportEnds: 2030-03-01}
                  1.30: {extendedSupportEnds: 2027-01-01}
                """);

        SupportCalendar calendar = Catalog.withOverlay(dir).calendar();

        assertThat(calendar.newest()).hasToString("1.40");
        assertThat(calendar.versions()).containsKeys(KubeVersion.parse("1.36"));
        assertThat(calendar.versions().get(KubeVersion.parse("1.30")))
                .isEqualTo(new SupportCalendar.Dates(
                        LocalDate.parse("2024-05-23"), LocalDate.parse("2025-07-23"), LocalDate.parse("2027-01-01")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            calendar.yaml | verions: {}                              | :1: verions is an unknown field
            calendar.yaml | versions: {1.38: {released: 2027-02-01}} | versions.1.38.standardSupportEnds is missing
            calendar.yaml | versions: {1.36: {released: soon}}       | is "soon", but must be a date
            calendar.yaml | versions: {next: {}}                     | versions has the key "next"
            calendar.yaml | versions: [                              | not valid YAML
            calendar.yaml | - 1.36                                   | must be a mapping
            calender.yaml | versions: {}                             | not one of the catalog's files
            calendar.YAML | versions: {}                             | not one of the catalog's files
            calendar.yaml.txt | versions: {}                         | not one of the catalog's files
            """)
    void anUnusableOverlayIsRefusedByFileAndPlace(String name, String content, String message) throws IOException {
        Files.writeString(dir.resolve(name), content);

        assertThatThrownBy(() -> Catalog.withOverlay(dir))
                .isInstanceOf(UpshiftException.class)
                .hasMessageContaining(name)
                .hasMessageContaining(message);
    }

    @Test
    void anOverlayMayBeUtf16AndUseAnchorsAndUnquotedVersions() throws IOException {
        Files.writeString(
                dir.resolve("addon-images.yaml"), "images: {a: &image shared, b: *image}", StandardCharsets.UTF_16);
        Files.writeString(dir.resolve("calendar.yaml"), "lastAmazonLinux2: 1.30");

        Catalog catalog = Catalog.withOverlay(dir);

        assertThat(catalog.imageOf("b")).contains("shared");
        assertThat(catalog.calendar().lastAmazonLinux2()).hasToString("1.30");
    }

    @Test
    void aMissingOverlayFolderIsRefused() {
        assertThatThrownBy(() -> Catalog.withOverlay(dir.resolve("nowhere")))
                .isInstanceOf(UpshiftException.class)
                .hasMessageContaining("does not exist");
    }

    private static boolean isStockCorefile(String text) {
        return CATALOG.stockSettings()
                .isStock(DefaultAddon.COREDNS, new AddonSetting("corefile", Json.MAPPER.valueToTree(text)));
    }
}
