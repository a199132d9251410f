package dev.upshift.sandbox.eks;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Every update that the cluster, its node groups and its add-ons have had, oldest first. */
final class UpdateLog {
    private final Map<String, Update> byId = new LinkedHashMap<>();
    private final Map<UpdateSubject, Update> running = new HashMap<>();

    UpdateLog(List<Update> updates) {
        updates.forEach(this::put);
    }

    Update put(Update update) {
        byId.put(update.id(), update);
        if (update.isRunning()) {
            running.put(update.subject(), update);
        } else {
            running.remove(update.subject());
        }
        return update;
    }

    void succeed(String id) {
        end(id, Update.State.SUCCESSFUL, List.of());
    }

    void fail(String id, Issue error) {
        end(id, Update.State.FAILED, List.of(error));
    }

    Update get(String id) {
        return requireNonNull(byId.get(id), id);
    }

    Optional<Update> find(UpdateSubject subject, String id) {
        return Optional.ofNullable(byId.get(id))
                .filter(update -> update.subject().equals(subject));
    }

    Optional<Update> running(UpdateSubject subject) {
        return Optional.ofNullable(running.get(subject));
    }

    List<Update> of(UpdateSubject subject) {
        return byId.values().stream()
                .filter(update -> update.subject().equals(subject))
                .toList();
    }

    List<Update> all() {
        return List.copyOf(byId.values());
    }

    private void end(String id, Update.State state, List<Issue> errors) {
        Update update = get(id);
        put(new Update(id, update.subject(), update.type(), state, update.params(), update.createdAt(), errors));
    }
}
