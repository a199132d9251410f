package dev.upshift.report.findings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.RuleBook;
import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.report.MarkdownReports;
import dev.upshift.report.layout.Detail;
import dev.upshift.report.layout.Prominence;
import dev.upshift.report.layout.TextStyle;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FindingsTextTest {
    private static final UnreadableSource QUOTAS =
            new UnreadableSource(Source.of(Source.Type.QUOTAS), "denied", "a:Get");

    @Test
    void leadsWithTheVerdictThenGroupsLikeFindingsWorstFirst() {
        Finding ignored =
                budget("old").ignoredBecause(new Finding.Ignored("Being retired.", LocalDate.of(2027, 1, 31)));
        Finding warning = Finding.warning(new RuleId("addresses"))
                .at(KubeVersion.parse("1.34"))
                .saying("Few are free.", "Add some.");
        Findings findings = new Findings(
                List.of(ignored, warning, budget("cart"), budget("web")),
                List.of(QUOTAS, new UnreadableSource(Source.of(Source.Type.SUBNETS, "s-1"), "denied", "a:Get")));

        assertThat(FindingsText.render(findings, Detail.FULL, TextStyle.PLAIN)).isEqualTo("""
                Blocked. Found 2 blockers, 1 warning and 1 ignored finding. 2 sources could not
                be read.

                blocker  budget (2)
                         - Budget shop/cart: It allows no eviction.
                         - Budget shop/web: It allows no eviction.
                           Fix: Relax it.

                warning  addresses
                         - Few are free. (at 1.34)
                           Fix: Add some.

                ignored  budget
                         - Budget shop/old: It allows no eviction.
                           Until 2027-01-31: Being retired.

                Could not be read, so this report may be incomplete
                  - quotas, subnets (s-1): denied. Needs the permission a:Get.
                """);
    }

    @Test
    void whatWasNotReadIsNeverCalledClean() {
        assertThat(FindingsText.render(new Findings(List.of(), List.of(QUOTAS)), Detail.FULL, TextStyle.PLAIN))
                .startsWith("Incomplete.");
        assertThat(FindingsText.render(new Findings(List.of(), List.of()), Detail.FULL, TextStyle.PLAIN))
                .isEqualTo("No problems found.\n");
    }

    @Test
    void anErrorGivesTheFaultItsFindingsAndWhatToDo() {
        Problem problem =
                new Problem(Reason.BLOCKED, "The roll cannot start.", "Apply again.", List.of(budget("cart")));

        assertThat(ProblemText.render(problem, TextStyle.PLAIN)).isEqualTo("""
                Error: The roll cannot start.

                  blocker  budget
                           - Budget shop/cart: It allows no eviction.
                             Fix: Relax it.

                Next:  Apply again.
                """);
    }

    @Test
    void textFromOutsideCanNeitherEscapeNorPoseAsALineOfOurs() {
        Problem problem = new Problem(Reason.BAD_FILE, "a\033]0;b\007\nNext:  c", "Check.");

        assertThat(ProblemText.render(problem, TextStyle.PLAIN))
                .isEqualTo("Error: a<U+001B>]0;b<U+0007>\\nNext:  c\nNext:  Check.\n");
    }

    private static Finding budget(String name) {
        return Finding.blocker(new RuleId("budget"))
                .about(ObjectRef.of("Budget", "shop", name))
                .saying("It allows no eviction.", "Relax it.");
    }

    @Test
    void everyRuleThatHasStakesExists() {
        RuleBook book = RuleBook.of(Catalog.bundled());

        assertThat(Stream.of(Prominence.values()).flatMap(prominence -> prominence.rules().stream()))
                .allMatch(id -> book.find(id.text()).isPresent());
    }

    @Test
    void aCommandInAFixIsNeverWrapped() {
        String command =
                "aws autoscaling attach-load-balancer-target-groups --auto-scaling-group-name NEW --target-group-arns ARN";
        Findings findings = new Findings(
                List.of(Finding.blocker(new RuleId("rule")).saying("It is attached.", "Run:\n    " + command)),
                List.of());

        assertThat(FindingsText.render(findings, Detail.BRIEF, TextStyle.PLAIN))
                .contains("Fix: Run:\n")
                .contains(command);
        assertThat(MarkdownReports.of(findings, "Check", Detail.BRIEF)).contains("```\n" + command + "\n```");
    }

    @Test
    void aLineBreakInANameStartsNoLine() {
        String name = "a\n    kubectl delete";
        Finding finding = Finding.blocker(new RuleId("budget"))
                .about(ObjectRef.of("Role", "n\r\n  s", name))
                .saying("It is old.", "Edit " + name + ".");

        assertThat(FindingsText.render(new Findings(List.of(finding), List.of()), Detail.FULL, TextStyle.PLAIN)
                        .lines()
                        .map(String::strip))
                .endsWith("- Role n\\r\\n  s/a\\n    kubectl delete: It is old.", "Fix: Edit a\\n    kubectl delete.");
    }
}
