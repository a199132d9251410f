package dev.upshift.check.eks;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.Evidence;
import dev.upshift.check.ProjectedVersions;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Insight;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** EKS does not always enforce its own upgrade insights, so Upshift does. */
@AutoService(Explained.class)
public final class EksInsight extends Rule {
    private static final Duration USE_IS_REMEMBERED = Duration.ofDays(30);
    private static final Pattern ADDON_ARN = Pattern.compile("arn:[^/]+:addon/[^/]+/([^/]+)(/.*)?");

    public EksInsight() {
        super(Subject.APIS.rule(
                RuleId.EKS_INSIGHT,
                "EKS's upgrade insights cover the API calls of the last 30 days, which no other check can"
                        + " see. EKS does not always enforce them, so Upshift does. An insight can stay in the ERROR"
                        + " state for a month after its cause is fixed.",
                "Fix the callers that it names. If they are fixed, plan with --force-insights and the version."));
    }

    @Override
    public Stream<Finding> beforeUpgrade(ControlPlaneMove move, Evidence evidence) {
        return evidence.snapshot().eks().insights().stream()
                .filter(insight -> insight.category() == Insight.Category.UPGRADE_READINESS)
                .filter(insight -> insight.state() != Insight.State.PASSING)
                .filter(insight ->
                        insight.version() == null || insight.version().equals(move.to()))
                .map(insight -> judge(insight, move, evidence));
    }

    private static Finding judge(Insight insight, ControlPlaneMove move, Evidence evidence) {
        LocalDate today = evidence.today();
        boolean checked = isCheckedByUpshift(insight, move.projected());
        KubeVersion lastAl2 = evidence.catalog().calendar().lastAmazonLinux2();
        boolean aboutAl2 = insight.name().contains("Amazon Linux 2");
        // The insight is also raised for versions that still have these AMIs.
        boolean early = aboutAl2 && !move.to().isAfter(lastAl2);
        // The gate refreshes it once those node groups are replaced.
        boolean fixedInTime = aboutAl2 && move.is(Situation.NODEGROUPS_TO_REPLACE);
        boolean blocks =
                insight.state() == Insight.State.ERROR && !(move.isForced() || checked || early || fixedInTime);
        Severity milder = checked ? Severity.INFO : Severity.WARNING;
        String remedy = checked ? "Nothing: Upshift checks this itself before each step." : fix(insight, move, today);
        StringJoiner summary = new StringJoiner(" ");
        summary.add("EKS's insight '%s' is %s: %s".formatted(insight.name(), insight.state(), insight.reason()));
        if (!insight.resources().isEmpty()) {
            summary.add("It names " + Words.some(insight.resources()) + ".");
        }
        insight.deprecatedUses().forEach(use -> use.callers().forEach(caller -> summary.add(describe(use, caller))));
        String moveFirst = "EKS still has Amazon Linux 2 AMIs for " + move.to()
                + ". Move these nodes to AL2023 or Bottlerocket before you go past " + lastAl2 + ".";
        return Finding.of(RuleId.EKS_INSIGHT, blocks ? Severity.BLOCKER : milder)
                .about(ObjectKind.INSIGHT.named(insight.name()))
                .at(move.to())
                .keyedBy(move.to().toString())
                .from(Source.of(Source.Type.INSIGHTS))
                .saying(summary.toString(), early ? moveFirst : remedy);
    }

    /** Version skew, and add-ons that the plan updates, have their own rules, which take the plan into account. */
    public static boolean isCheckedByUpshift(Insight insight, ProjectedVersions projected) {
        // The compatibility details may list compatible add-ons too, or none, so the resources come first.
        List<String> named = addonsAmongResources(insight, projected.plannedAddons());
        List<String> addons = named.isEmpty() ? insight.addons() : named;
        return isAboutSkew(insight)
                || (!addons.isEmpty() && projected.plannedAddons().containsAll(addons));
    }

    public static boolean isAboutSkew(Insight insight) {
        return insight.name().toLowerCase(Locale.ROOT).contains("version skew");
    }

    /** Empty unless every resource that does not pass is an add-on: its ARN, or one of these names. */
    public static List<String> addonsAmongResources(Insight insight, Collection<String> known) {
        List<String> named = insight.resources().stream()
                .flatMap(resource -> {
                    Matcher arn = ADDON_ARN.matcher(resource);
                    return arn.matches()
                            ? Stream.of(arn.group(1))
                            : Stream.of(resource).filter(known::contains);
                })
                .toList();
        return named.size() == insight.resources().size() ? named : List.of();
    }

    private static String lingering(LocalDate lastCall, LocalDate today) {
        long quietDays = ChronoUnit.DAYS.between(lastCall, today);
        String lead = quietDays > 1
                ? " The last call was " + quietDays + " days ago, so it may be fixed already. Even so,"
                : " Even once the callers are fixed,";
        return lead + " EKS keeps this insight until " + lastCall.plusDays(USE_IS_REMEMBERED.toDays()) + ".";
    }

    private static String describe(Insight.DeprecatedUse use, Insight.Caller caller) {
        Instant last = caller.lastRequestAt();
        String when = last == null ? "" : ", last on " + LocalDate.ofInstant(last, ZoneOffset.UTC);
        return "%s called %s %d times in 30 days%s."
                .formatted(caller.userAgent(), use.usage(), caller.requestsInLast30Days(), when);
    }

    private static String fix(Insight insight, ControlPlaneMove move, LocalDate today) {
        String lingering = insight.deprecatedUses().stream()
                .flatMap(use -> use.callers().stream())
                .flatMap(caller -> Stream.ofNullable(caller.lastRequestAt()))
                .max(Comparator.naturalOrder())
                .map(last -> lingering(LocalDate.ofInstant(last, ZoneOffset.UTC), today))
                .orElse("");
        String override = insight.state() == Insight.State.ERROR && !move.isForced()
                ? " To continue anyway, plan with --force-insights " + move.to() + "."
                : "";
        return (insight.recommendation() + lingering + override).strip();
    }
}
