package dev.upshift.run;

import dev.upshift.model.Digests;
import dev.upshift.model.Finding;
import dev.upshift.model.Reason;
import dev.upshift.model.RuleId;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.plan.StageId;
import dev.upshift.port.BackupPort;
import dev.upshift.port.PortException;
import dev.upshift.run.lock.PlanProgress;
import dev.upshift.run.step.api.LiveView;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * The health baseline of the running stage. It is stored on the cluster before the stage changes anything, and every later
 * baseline includes it. So neither a rerun nor a superseding plan takes damage for the normal state.
 */
public final class StageBaseline {
    private static final int FORMAT_VERSION = 1;
    /** A webhook that is down makes the API server answer with an error that looks temporary. */
    private static final int MOST_TRIES = 3;

    private final Session session;
    private @Nullable StageId unsaved;
    private int failures;

    /** The content of the Secret. */
    public record Stored(int formatVersion, Baseline baseline) {}

    StageBaseline(Session session) {
        this.session = session;
    }

    void take(StageId stage) {
        LiveView live = session.live();
        Optional<PlanProgress.StoredBaseline> reference = session.note().baseline();
        Optional<Baseline> stored = reference.flatMap(this::read);
        boolean isOwn = stored.isPresent() && reference.orElseThrow().plan().equals(session.planId());
        // A baseline that this plan has stored includes the plan's.
        Baseline expected =
                stored.map(found -> isOwn ? found : live.baseline().plus(found)).orElse(live.baseline());
        if (isOwn && reference.orElseThrow().stage().equals(stage)) {
            live.expect(expected);
            unsaved = null;
            return;
        }
        Baseline now = Baseline.of(live.evidence().snapshot().kubernetes());
        Baseline merged = expected.followedBy(now);
        // Once a plan has changed something, a workload that fails now may be failing because of that.
        live.expect(session.note().unfinished().isPresent() ? merged : merged.withCrashLoopsOf(now, expected));
        unsaved = stage;
    }

    /** Whether the stage has yet to pass its first gate. */
    boolean isUnsaved() {
        return unsaved != null;
    }

    /** This run has the baseline in memory, so a Secret that cannot be written is only a warning. */
    void save() {
        StageId stage = unsaved;
        if (stage == null) {
            return;
        }
        String text = Json.MAPPER.writeValueAsString(
                new Stored(FORMAT_VERSION, session.live().baseline()));
        String name = "upshift-health-" + Digests.sha256(text).substring(0, 16);
        try {
            name = usableName(name, text);
            session.storeUnderLock(name, text);
            PlanProgress.StoredBaseline reference = new PlanProgress.StoredBaseline(session.planId(), stage, name);
            session.amend(note -> note.with(reference));
        } catch (PortException e) {
            if (e.kind() == PortException.Kind.CREDENTIALS_EXPIRED || (e.mayPass() && ++failures < MOST_TRIES)) {
                throw e;
            }
            warn("The Secret kube-system/" + name + " could not be written. "
                    + e.problem().message());
        }
        unsaved = null;
    }

    /** Upshift never overwrites a Secret, so one that is damaged is followed by a good one. */
    private String usableName(String first, String text) {
        BackupPort secrets = session.run().ports().backups();
        String name = first;
        for (int number = 2; !secrets.read(name).map(text::equals).orElse(true); number++) {
            name = first + "-" + number;
        }
        return name;
    }

    private Optional<Baseline> read(PlanProgress.StoredBaseline reference) {
        Optional<Baseline> stored;
        try {
            stored = session.run()
                    .ports()
                    .backups()
                    .read(reference.secret())
                    .map(text -> Json.MAPPER.readValue(text, Stored.class))
                    .map(Stored::baseline);
        } catch (JacksonException e) {
            stored = Optional.empty();
        } catch (UpshiftException e) {
            if (TransientRetry.mayPass(e) || e.problem().reason() == Reason.CREDENTIALS_EXPIRED) {
                throw e;
            }
            stored = Optional.empty();
        }
        if (stored.isEmpty()) {
            warn("The Secret kube-system/" + reference.secret() + " is missing or cannot be read.");
        }
        return stored;
    }

    private void warn(String cause) {
        session.recorder()
                .warn(List.of(Finding.warning(RuleId.HEALTH_BASELINE)
                        .saying(
                                cause
                                        + " It holds the health baseline, so a resumed run may overlook damage to a workload that was deployed after planning.",
                                "Before you resume a run, check that those workloads are healthy.")));
    }
}
