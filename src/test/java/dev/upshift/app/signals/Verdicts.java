package dev.upshift.app.signals;

import dev.upshift.model.settings.PrometheusCheck;
import dev.upshift.port.HealthPort.Sample;
import dev.upshift.port.PrometheusPort;

/** Judges an answer without the guard of {@link Signals}, which would turn a crash into an unknown sample. */
public final class Verdicts {
    private Verdicts() {}

    public static Sample of(PrometheusCheck check, PrometheusPort.Answer answer) {
        return new PrometheusVerdict(check).of(answer);
    }
}
