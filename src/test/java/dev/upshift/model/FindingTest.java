package dev.upshift.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

class FindingTest {
    private static final Finding.Ignored IGNORED = new Finding.Ignored("known", LocalDate.of(2027, 1, 31));

    @Test
    void eachCopyKeepsWhatTheEarlierOnesChanged() {
        KubeVersion version = new KubeVersion(1, 33);
        ObjectRef pod = ObjectKind.POD.named("shop", "web");
        Finding original = Finding.blocker(RuleId.BARE_POD)
                .at(version)
                .about(pod)
                .keyedBy("a")
                .from(Source.inFile("a.yaml", 7))
                .removedIn("1.34", "v2")
                .saying("Summary.", "Fix.");

        Finding copy = original.passing()
                .known()
                .ignoredBecause(IGNORED)
                .inClusters(List.of("shop"))
                .repeated(2)
                .inFile("b.yaml")
                .withFix("Other.")
                .softened();

        assertThat(copy)
                .isEqualTo(new Finding(
                        RuleId.BARE_POD,
                        Severity.WARNING,
                        "Summary.",
                        "Other.",
                        original.fingerprint() + "-2",
                        version,
                        pod,
                        Source.inFile("b.yaml", 7),
                        "1.34",
                        "v2",
                        true,
                        IGNORED,
                        true,
                        List.of("shop")));
        assertThat(Finding.info(copy.rule())
                        .saying("It is so.", "Nothing.")
                        .softened()
                        .severity())
                .isEqualTo(Severity.INFO);
    }
}
