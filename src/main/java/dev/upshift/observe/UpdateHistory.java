package dev.upshift.observe;

import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.port.EksPort;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The updates of each subject. EKS lists only ids, so each finished update is described once and remembered. */
public final class UpdateHistory {
    private final EksPort eks;
    private final Map<String, Update> finished = new ConcurrentHashMap<>();

    public UpdateHistory(EksPort eks) {
        this.eks = eks;
    }

    /** Oldest first. */
    public List<Update> of(UpdateSubject subject) {
        return eks.updateIds(subject).stream()
                .map(id -> describe(subject, id))
                // A retry can share its second with the failure before it.
                .sorted(Comparator.comparing(Update::createdAt).thenComparing(update -> !update.hasFailed()))
                .toList();
    }

    public Update describe(UpdateSubject subject, String id) {
        Update known = finished.get(id);
        if (known != null) {
            return known;
        }
        Update update = eks.update(subject, id);
        if (!update.isRunning()) {
            finished.put(id, update);
        }
        return update;
    }
}
