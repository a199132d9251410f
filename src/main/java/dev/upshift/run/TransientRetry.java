package dev.upshift.run;

import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.AwsNames;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.settings.Timeout;
import dev.upshift.observe.UpdateHistory;
import dev.upshift.port.Clock;
import dev.upshift.port.EksPort;
import dev.upshift.port.PortException;
import dev.upshift.run.journal.EventRecorder;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.step.api.UnreadableSourcesException;
import dev.upshift.run.step.api.WaitTimer;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/** Retries calls that fail temporarily, up to a configured timeout, so that one failed read does not fail a step. */
final class TransientRetry {
    /** An API server that has just started refuses everyone until it has loaded its roles. */
    private static final Duration ROLES_LOAD_WITHIN = Duration.ofSeconds(30);

    private final EksPort eks;
    private final Clock clock;
    private final WaitTimer timer;
    private final EventRecorder recorder;
    private boolean failedThisRound;
    private Instant denialsMayPassUntil = Instant.MIN;

    TransientRetry(Run run, EventRecorder recorder) {
        timer = new WaitTimer(run.ports().clock(), run.settings().timeout(Timeout.UNREACHABLE));
        eks = run.ports().eks();
        clock = run.ports().clock();
        this.recorder = recorder;
    }

    static boolean mayPass(UpshiftException failure) {
        if (failure instanceof PortException call) {
            // A conflict means that the cluster changed between a read and a write. The next read resolves it.
            return call.mayPass();
        }
        return failure instanceof UnreadableSourcesException unread && !unread.isDenied();
    }

    /** Only a denial by Kubernetes can be temporary. An IAM denial is final. */
    private static boolean isDenialByKubernetes(UpshiftException failure) {
        return failure instanceof UnreadableSourcesException
                || (failure instanceof PortException call
                        && call.kind() == PortException.Kind.DENIED
                        && call.permission()
                                .filter(AwsNames.IAM_ACTION.asMatchPredicate())
                                .isEmpty());
    }

    /** Returns empty if the work failed temporarily, and has to be tried again after a pause. */
    <T> Optional<T> attempt(Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (UpshiftException e) {
            if (mayPass(e)) {
                expectNewServer();
            }
            if (!(mayPass(e) || isEarlyDenial(e)) || timer.hasRunOut()) {
                throw e;
            }
            failedThisRound = true;
            recorder.ofRun(
                    RunEvent.Type.WAITING, null, "Trying again. " + e.problem().message());
            return Optional.empty();
        }
    }

    boolean isEarlyDenial(UpshiftException failure) {
        if (!isDenialByKubernetes(failure)) {
            return false;
        }
        // A run that starts during a control plane update may meet the new API server in its very first call.
        if (denialsMayPassUntil.equals(Instant.MIN) && isControlPlaneUpdating()) {
            expectNewServer();
        }
        return clock.now().isBefore(denialsMayPassUntil);
    }

    /** The API server goes away for a moment in each control plane update. */
    boolean isControlPlaneUpdating() {
        return new UpdateHistory(eks).of(UpdateSubject.CLUSTER).stream().anyMatch(Update::isRunning);
    }

    /** A new API server may answer before it has loaded its roles, with no gap that shows its arrival. */
    void expectNewServer() {
        denialsMayPassUntil = clock.now().plus(ROLES_LOAD_WITHIN);
    }

    /** Called at each pause. The timeout restarts once every call since the last pause has been answered. */
    void endRound() {
        if (!failedThisRound) {
            timer.reset();
        }
        failedThisRound = false;
    }
}
