package dev.upshift.plan.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.Problem;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Version;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.Ignore;
import dev.upshift.model.settings.Limit;
import dev.upshift.model.settings.ObjectPattern;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.draft.PlanInputs;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.plan.validate.PlanValidator;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a user asks the planners for. Every plan that comes back has passed the validator. */
public final class PlanRequest {
    private static final Catalog CATALOG = Catalog.bundled();

    private final Snapshot snapshot;
    private final List<Consent> consents = new ArrayList<>();
    private final Map<String, Version> pins = new HashMap<>();
    private final Map<String, Settings.Group> groups = new HashMap<>();
    private final List<Settings.Ownership> owners = new ArrayList<>();
    private Settings.Builds builds = Settings.Builds.DEFAULT;
    private RunSettings run = RunSettings.DEFAULTS;
    private Strategy strategy = Strategy.LOCKSTEP;

    private PlanRequest(Snapshot snapshot) {
        this.snapshot = snapshot;
    }

    public static PlanRequest on(Shop shop) {
        return on(shop.snapshot());
    }

    static PlanRequest on(Snapshot snapshot) {
        return new PlanRequest(snapshot);
    }

    public PlanRequest by(Strategy chosen) {
        strategy = chosen;
        return this;
    }

    public PlanRequest consenting(Consent.Kind kind, String name) {
        consents.add(new Consent(kind, name));
        return this;
    }

    public PlanRequest builds(Settings.Builds policy) {
        builds = policy;
        return this;
    }

    public PlanRequest pin(String addon, String build) {
        pins.put(addon, Version.parse(build));
        return this;
    }

    public PlanRequest maxUnavailable(String group, int nodes) {
        groups.put(group, new Settings.Group(nodes, Map.of()));
        return this;
    }

    public PlanRequest ami(String group, int minor, String ami) {
        return image(group, minor, new Settings.ImageChoice(null, ami));
    }

    public PlanRequest template(String group, int minor, long version) {
        return image(group, minor, new Settings.ImageChoice(version, null));
    }

    public PlanRequest owner(String pattern, Owner owner) {
        owners.add(new Settings.Ownership(new ObjectPattern(pattern), owner));
        return this;
    }

    PlanRequest running(Map<Limit, Integer> limits, List<Hook> hooks, List<Ignore> ignores) {
        run = new RunSettings(limits, Map.of(), List.of(), hooks, ignores);
        return this;
    }

    public Plan to(int minor) {
        return valid(new UpgradePlanner(CATALOG).plan(snapshot, Offers.minor(minor), strategy, inputs()));
    }

    Plan rollback() {
        return valid(new RollbackPlanner(CATALOG).plan(snapshot, inputs(), null));
    }

    Plan addons() {
        return valid(new AddonsPlanner(CATALOG).plan(snapshot, inputs()));
    }

    public Problem refusalTo(int minor) {
        UpshiftException refusal = catchThrowableOfType(UpshiftException.class, () -> to(minor));
        assertThat(refusal).as("a refusal").isNotNull();
        return refusal.problem();
    }

    private PlanRequest image(String group, int minor, Settings.ImageChoice choice) {
        Map<KubeVersion, Settings.ImageChoice> images = new HashMap<>(
                groups.getOrDefault(group, Settings.Group.DEFAULTS).images());
        images.put(Offers.minor(minor), choice);
        groups.put(group, new Settings.Group(null, images));
        return this;
    }

    private PlanInputs inputs() {
        Settings settings = new Settings(new Settings.Addons(builds, pins), groups, owners, run);
        return new PlanInputs(settings, consents, LocalDate.parse("2026-12-01"), PlanOptions.NONE);
    }

    private static Plan valid(Plan plan) {
        assertThat(PlanValidator.violations(plan)).isEmpty();
        return plan;
    }
}
