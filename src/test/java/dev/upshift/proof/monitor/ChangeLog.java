package dev.upshift.proof.monitor;

import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.ec2.Reservation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The changes that the world accepted, to tell a repeat from a retry: invariant 6. */
final class ChangeLog {
    private final ActualCluster world;
    private final Consumer<Breach> breaches;
    private final Map<String, Object> lastResults = new HashMap<>();
    private final List<String> made = new ArrayList<>();

    ChangeLog(ActualCluster world, Consumer<Breach> breaches) {
        this.world = world;
        this.breaches = breaches;
    }

    /** The same result again is AWS answering a repeated token, which changes nothing. */
    void record(String change, Object result) {
        Object earlier = lastResults.put(change, result);
        if (earlier != null && identity(earlier).equals(identity(result))) {
            return;
        }
        made.add(change);
        if (earlier != null && !hasFailed(earlier)) {
            breaches.accept(new Breach(Breach.Kind.MADE_TWICE, change));
        }
    }

    boolean has(String change) {
        return lastResults.containsKey(change);
    }

    /** The change did not take, so making it again is no repeat. */
    void forget(String change) {
        lastResults.remove(change);
    }

    void forgetAll() {
        lastResults.clear();
    }

    List<String> made() {
        return List.copyOf(made);
    }

    private static Object identity(Object result) {
        return result instanceof Update update ? update.id() : result;
    }

    private boolean hasFailed(Object result) {
        if (result instanceof Reservation.Answer answer) {
            return answer.verdict() != Reservation.Verdict.AVAILABLE && answer.verdict() != Reservation.Verdict.PENDING;
        }
        return result instanceof Update update
                && world.ports().eks().update(update.subject(), update.id()).hasFailed();
    }
}
