package dev.upshift.app;

import static java.util.Comparator.naturalOrder;

import dev.upshift.check.CheckRequest;
import dev.upshift.check.rules.Readiness;
import dev.upshift.check.rules.RollbackReadiness;
import dev.upshift.check.rules.Rules;
import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Reason;
import dev.upshift.model.Target;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.process.Program;
import dev.upshift.run.lock.OwnValues;
import dev.upshift.store.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Implements the {@code check} command. */
public record CheckService(CommandContext context, Snapshot snapshot) {
    private static final Duration KUBECTL_TIMEOUT = Duration.ofSeconds(5);

    public CheckService {
        snapshot = OwnValues.undoneIn(snapshot);
    }

    /** The version that was asked for, or else the next, or else the present one if it is EKS's newest. */
    public KubeVersion target(@Nullable KubeVersion asked) {
        KubeVersion present = snapshot.cluster().version();
        List<ClusterVersion> listed = snapshot.offerings().clusterVersions();
        KubeVersion newest = listed.stream()
                .map(ClusterVersion::version)
                .max(naturalOrder())
                .orElse(context.catalog().calendar().newest());
        if (asked == null) {
            return newest.isAfter(present) ? present.next() : present;
        }
        if (asked.isBefore(present)
                || asked.major() != present.major()
                || (asked.isAfter(newest) && !listed.isEmpty())) {
            throw new UpshiftException(
                    Reason.BAD_TARGET_VERSION,
                    "%s is at %s, so it cannot be upgraded to %s."
                            .formatted(snapshot.cluster().name(), present, asked),
                    "Specify a version from " + present + " to " + newest + ".");
        }
        return asked;
    }

    /** For a saved snapshot, on which the user's health checks cannot be tried. */
    public Findings check(KubeVersion target) {
        return check(target, HealthTrial.notTried(context.settings().run()));
    }

    /** Also tries the user's health checks, health URLs and verification hooks. */
    public Findings check(KubeVersion target, Connection connection) {
        return check(
                target,
                HealthTrial.on(
                        connection, snapshot.cluster(), context.settings().run(), context.today(snapshot)));
    }

    private Findings check(KubeVersion target, List<Finding> health) {
        KubeVersion kubectl = snapshot.target() instanceof Target.SandboxDir
                ? null
                : localKubectl().orElse(null);
        CheckRequest request = new CheckRequest(target, kubectl, context.settings());
        List<Finding> findings = new ArrayList<>(Readiness.of(request, context.evidenceOf(snapshot)));
        findings.addAll(TemporaryValues.findingsIn(snapshot));
        findings.addAll(health);
        return new Findings(context.applyIgnores(findings, snapshot), snapshot.unread());
    }

    public Findings checkRollback() {
        List<Finding> findings = Rules.distinct(
                RollbackReadiness.beforePlanning(context.evidenceOf(snapshot), context.settings()).stream());
        return new Findings(context.applyIgnores(findings, snapshot), snapshot.unread());
    }

    /** A missing kubectl is not a finding, because Upshift does not need it. */
    private static Optional<KubeVersion> localKubectl() {
        try {
            String answer = Program.of(List.of("kubectl", "version", "--client", "--output=json"))
                    .run(KUBECTL_TIMEOUT)
                    .text();
            return Json.objectIn(answer)
                    .flatMap(version -> KubeVersion.tryParse(
                            version.at("/clientVersion/gitVersion").asString("")));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
