package dev.upshift.observe;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.snapshot.BeforeUpgrade;
import dev.upshift.port.BackupPort;
import dev.upshift.port.PortException;
import dev.upshift.store.Json;
import java.util.Optional;
import tools.jackson.core.JacksonException;

/**
 * Finds the Secrets that hold a {@link BeforeUpgrade}. Their names follow from EKS's history of updates, so a rollback
 * needs neither the upgrade's plan nor the permission to list Secrets.
 */
public record UpgradeRecords(BackupPort secrets, UpdateHistory history) {
    /** For the control plane upgrade that is about to start. */
    public String nextName(KubeVersion to) {
        return name(to, attempts(to) + 1);
    }

    /** Empty if that upgrade left no record, or if the record is damaged or may not be read. */
    public Optional<BeforeUpgrade> ofLastUpgradeTo(KubeVersion version) {
        try {
            return secrets.read(name(version, attempts(version)))
                    .map(text -> Json.MAPPER.readValue(text, BeforeUpgrade.class))
                    .filter(found -> found.formatVersion() == BeforeUpgrade.FORMAT_VERSION);
        } catch (JacksonException e) {
            return Optional.empty();
        } catch (PortException e) {
            if (e.permission().isEmpty() && e.kind() != PortException.Kind.REFUSED) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** A cluster can be upgraded to one version again, after a failure or a rollback, and a Secret is written once. */
    private long attempts(KubeVersion to) {
        return history.of(UpdateSubject.CLUSTER).stream()
                .filter(update -> update.type() == Update.Type.VERSION_UPDATE
                        && to.equals(update.params().version()))
                .count();
    }

    private static String name(KubeVersion to, long attempt) {
        return "upshift-before-" + to + "-" + attempt;
    }
}
