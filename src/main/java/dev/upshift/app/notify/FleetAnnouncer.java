package dev.upshift.app.notify;

import dev.upshift.model.ExitCode;
import dev.upshift.model.Problem;
import dev.upshift.model.Words;
import dev.upshift.model.fleet.Campaign;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.fleet.FleetRun;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.NotificationChannel;
import dev.upshift.model.settings.NotificationEvent;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.plan.SavedPlan;
import dev.upshift.run.journal.RunEvent;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Turns the events of {@code fleet apply} into notifications, whose number does not grow with the number of clusters. */
public final class FleetAnnouncer extends Announcer {
    /** Of each kind. The last notification lists every cluster that is in trouble. */
    private static final int MOST_ABOUT_CLUSTERS = 5;

    private final boolean abandons;
    private final Set<Fleet.Wave> startedWaves = new HashSet<>();
    private final Set<Fleet.Member> unhealthy = new HashSet<>();
    private final Map<NotificationEvent, Integer> counts = new EnumMap<>(NotificationEvent.class);

    /** Held back until another cluster goes on, because the last notification would say the same. */
    private final List<Notification> failures = new ArrayList<>();

    private Fleet fleet = new Fleet(List.of());
    private Map<String, RunSettings> settings = Map.of();
    private volatile Scope scope = Scope.UNKNOWN;
    private boolean hasStarted;

    public FleetAnnouncer(Notifier notifier, String resume, boolean abandons) {
        super(notifier, resume);
        this.abandons = abandons;
    }

    public void about(Campaign campaign, String digest) {
        fleet = campaign.fleet();
        scope = Scope.of(campaign, SavedPlan.idOf(digest));
    }

    /** @param byCluster the settings of each cluster whose plan can be read, by its name */
    public void use(Map<String, RunSettings> byCluster, RunSettings shared) {
        settings = byCluster;
        List<RunSettings> all =
                Stream.concat(byCluster.values().stream(), Stream.of(shared)).toList();
        use(
                NotificationChannel.merged(all.stream()
                        .flatMap(one -> one.notifications().stream())
                        .toList()),
                hooksOf(all.stream()));
    }

    @Override
    Scope scope() {
        return scope;
    }

    public synchronized void accept(Fleet.Member member, RunEvent event) {
        Fleet.Wave wave = fleet.waveOf(member);
        if (showsWork(event)) {
            start(wave);
        }
        if (showsProgress(event)) {
            failures.forEach(this::sendAboutCluster);
            failures.clear();
        }
        Scope here = scope.in(wave).on(member).at(event);
        if (event.type() == RunEvent.Type.FAILED) {
            failures.add(Notification.of(
                            NotificationEvent.FAILED, here, event.message() + " Other clusters are still running.")
                    .leaving(event.leftBehind(), resume));
        } else if (event.type() == RunEvent.Type.RECOVERED && unhealthy.remove(member)) {
            notifier.send(Notification.of(NotificationEvent.RECOVERED, here, event.message()));
        } else if (event.type() == RunEvent.Type.UNHEALTHY
                && !unhealthy.contains(member)
                && sendAboutCluster(Notification.of(
                        NotificationEvent.UNHEALTHY, here, event.message(), event.findings(), List.of()))) {
            unhealthy.add(member);
        }
    }

    /** A wave that an earlier run finished is no news. */
    public synchronized void waveDone(Fleet.Wave wave) {
        if (startedWaves.contains(wave)) {
            notifier.send(Notification.of(
                    NotificationEvent.WAVE_DONE,
                    scope.in(wave),
                    "Wave " + wave.name() + " is at " + scope.target() + ": " + namesIn(wave) + "."));
        }
    }

    public void ended(FleetRun run) {
        List<FleetRun.Standing> failed = in(run, FleetRun.State.FAILED);
        NotificationEvent event = switch (run.exitCode()) {
            case OK -> abandons ? NotificationEvent.ABANDONED : NotificationEvent.FINISHED;
            case PAUSED -> NotificationEvent.PAUSED;
            default -> NotificationEvent.FAILED;
        };
        boolean onlyWaits =
                event == NotificationEvent.FINISHED || (event == NotificationEvent.PAUSED && run.soakEnds() != null);
        if (onlyWaits && !hasStarted) {
            end(null);
            return;
        }
        List<FleetRun.Standing> paused = in(run, FleetRun.State.PAUSED);
        List<FleetRun.Standing> concerned = event == NotificationEvent.FAILED ? failed : paused;
        Problem problem = run.problem();
        String message = problem == null ? run.message() : problem.message() + " " + run.message();
        List<FleetRun.Standing> clusters = Stream.of(failed, paused, in(run, FleetRun.State.UNKNOWN))
                .flatMap(List::stream)
                .toList();
        String next = run.exitCode() == ExitCode.OK ? null : resume;
        Scope where = scopeOf(concerned);
        Notification last = new Notification(
                event, where, message, problem, List.of(), List.of(), clusters, run.leftBehind(), next, null);
        if (!concerned.isEmpty() && concerned.stream().allMatch(cluster -> settings.containsKey(cluster.name()))) {
            notifier.end(
                    last,
                    hooksOf(concerned.stream().flatMap(cluster -> Stream.ofNullable(settings.get(cluster.name())))));
        } else {
            end(last);
        }
    }

    private void start(Fleet.Wave wave) {
        if (!hasStarted) {
            hasStarted = true;
            String clusters = Words.count(fleet.members().size(), "cluster");
            String waves = Words.count(fleet.waves().size(), "wave");
            String message = abandons
                    ? "Undoing the campaign's temporary changes."
                    : "Applying the campaign to %s: %s in %s.".formatted(scope.target(), clusters, waves);
            notifier.send(Notification.of(NotificationEvent.STARTED, scope.in(wave), message));
        }
        if (!abandons && startedWaves.add(wave)) {
            notifier.send(Notification.of(
                    NotificationEvent.WAVE_STARTED,
                    scope.in(wave),
                    "Wave " + wave.name() + " is running: " + namesIn(wave) + "."));
        }
    }

    /** Returns false if there have been too many of its kind. */
    private boolean sendAboutCluster(Notification notification) {
        boolean fits = counts.merge(notification.event(), 1, Integer::sum) <= MOST_ABOUT_CLUSTERS;
        if (fits) {
            notifier.send(notification);
        }
        return fits;
    }

    /** Names the cluster if there is only one. */
    private Scope scopeOf(List<FleetRun.Standing> concerned) {
        return fleet.members().stream()
                .filter(member -> concerned.size() == 1
                        && member.name().equals(concerned.get(0).name()))
                .findFirst()
                .map(member -> scope.in(fleet.waveOf(member)).on(member))
                .orElse(scope);
    }

    private static List<FleetRun.Standing> in(FleetRun run, FleetRun.State state) {
        return run.clusters().stream()
                .filter(cluster -> cluster.state() == state)
                .toList();
    }

    /** A hook that several clusters share runs once. */
    private static List<Hook> hooksOf(Stream<RunSettings> settings) {
        return settings.flatMap(one -> one.hooks().stream()).distinct().toList();
    }

    private static String namesIn(Fleet.Wave wave) {
        return Words.some(wave.clusters().stream().map(Fleet.Member::name).toList());
    }
}
