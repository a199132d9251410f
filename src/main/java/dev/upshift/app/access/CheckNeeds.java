package dev.upshift.app.access;

import dev.upshift.model.RuleId;
import dev.upshift.model.access.Permission;
import dev.upshift.model.settings.HealthCheck;
import dev.upshift.model.settings.PrometheusCheck;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.plan.Plan;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The permissions that the user's health checks need, for the test before a run and for {@code iam-policy}. */
public final class CheckNeeds {
    private CheckNeeds() {}

    /** The health checks that can stop this plan. Ignored checks are left out. No check stops a rollback or a return to Fargate. */
    public static List<HealthCheck> gating(Plan plan, RunSettings settings, LocalDate today) {
        if (plan.restoresEarlierState()) {
            return List.of();
        }
        return settings.healthOrDefaults().checks().stream()
                .filter(check -> settings.ignores().stream()
                        .noneMatch(ignore -> ignore.covers(RuleId.HEALTH_CHECK, check.ref(), today)))
                .toList();
    }

    /** Empty for a check that is reached by URL. The Region and the account are the cluster's, or else {@code *}. */
    public static Optional<Permission> of(HealthCheck check, String partition, String region, String account) {
        PrometheusCheck query = check.prometheus();
        if (query == null) {
            // CloudWatch returns composite alarms only under a permission on every resource.
            return Optional.of(new Permission.Iam("cloudwatch:DescribeAlarms", "*", Map.of()));
        }
        if (query.workspace() != null) {
            String arn = String.join(
                    ":",
                    "arn",
                    partition,
                    "aps",
                    Objects.requireNonNullElse(query.region(), region),
                    account,
                    "workspace/" + query.workspace());
            return Optional.of(new Permission.Iam("aps:QueryMetrics", arn, Map.of()));
        }
        return Optional.ofNullable(query.service())
                .map(service ->
                        new Permission.Rbac("get", "", "services/proxy", service.namespace(), service.proxyName()));
    }
}
