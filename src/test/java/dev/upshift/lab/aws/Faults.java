package dev.upshift.lab.aws;

import dev.upshift.lab.aws.wire.AwsError;
import dev.upshift.lab.aws.wire.Protocol;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** What goes wrong at the front. Actions are IAM's names, such as {@code eks:ListAddons}. Safe to set in mid-run. */
public final class Faults {
    /** The value that {@link #unknownEnumValues} sends. */
    public static final String FUTURE_VALUE = "ADDED_NEXT_YEAR";

    private final Set<String> denied = new HashSet<>();
    private final Map<String, Deque<Function<Protocol, AwsError>>> refusals = new HashMap<>();
    private final Set<String> lostAnswers = new HashSet<>();
    private final Map<String, Consumer<ObjectNode>> edits = new HashMap<>();
    private final Set<String> expiryTriggers = new HashSet<>();
    private boolean credentialsExpired;
    private boolean emptyFirstPages;
    private boolean onlyDefaultQuotas;

    Faults() {}

    public synchronized void deny(String action) {
        denied.add(action);
    }

    /** Throttles the action's next calls, in the way of its service. */
    public void throttle(String action, int times) {
        refuseNext(action, times, Protocol::throttled);
    }

    /** Answers the action's next calls with this error, and does not carry them out. */
    public void fail(String action, int times, AwsError error) {
        refuseNext(action, times, protocol -> error);
    }

    /** Carries out the action's next call, and then answers 503. */
    public synchronized void loseAnswer(String action) {
        lostAnswers.add(action);
    }

    /** From now on every call and every Kubernetes token is refused. */
    public synchronized void expireCredentials() {
        credentialsExpired = true;
    }

    public synchronized void expireCredentialsAfter(String action) {
        expiryTriggers.add(action);
    }

    /** Changes each answer of the action before it is sent. */
    public synchronized void edit(String action, Consumer<ObjectNode> edit) {
        edits.merge(action, edit, Consumer::andThen);
    }

    /** Puts {@link #FUTURE_VALUE} in every field of these names, at any depth of the action's answers. */
    public void unknownEnumValues(String action, String... fields) {
        edit(
                action,
                answer -> Arrays.stream(fields)
                        .forEach(field -> answer.findParents(field)
                                .forEach(parent -> ((ObjectNode) parent).put(field, FUTURE_VALUE))));
    }

    /** For every group, not only those whose launch template sets the type. */
    public void nullInstanceTypes() {
        edit("eks:DescribeNodegroup", answer -> answer.withObject("/nodegroup").putNull("instanceTypes"));
    }

    /** Each list begins with a page that holds nothing but a token, so even a list of one must be paged. */
    public synchronized void emptyFirstPages() {
        emptyFirstPages = true;
    }

    /** As in an account whose quotas were never changed: only GetAWSDefaultServiceQuota knows them. */
    public synchronized void onlyDefaultQuotas() {
        onlyDefaultQuotas = true;
    }

    public synchronized void clear() {
        denied.clear();
        refusals.clear();
        lostAnswers.clear();
        edits.clear();
        expiryTriggers.clear();
        credentialsExpired = false;
        emptyFirstPages = false;
        onlyDefaultQuotas = false;
    }

    synchronized void before(String action, Protocol protocol) {
        if (credentialsExpired) {
            throw protocol.expired();
        }
        if (denied.contains(action)) {
            throw protocol.denied(action);
        }
        Function<Protocol, AwsError> refusal = refusalsOf(action).poll();
        if (refusal != null) {
            throw refusal.apply(protocol);
        }
    }

    synchronized void after(String action, Protocol protocol, ObjectNode answer) {
        credentialsExpired |= expiryTriggers.remove(action);
        if (lostAnswers.remove(action)) {
            throw protocol.unavailable("The service is unavailable. Back off and retry the operation.");
        }
        edits.getOrDefault(action, unchanged -> {}).accept(answer);
    }

    synchronized boolean denies(String action) {
        return denied.contains(action);
    }

    synchronized boolean credentialsHaveExpired() {
        return credentialsExpired;
    }

    synchronized boolean firstPagesAreEmpty() {
        return emptyFirstPages;
    }

    synchronized boolean quotasAreDefaults() {
        return onlyDefaultQuotas;
    }

    private synchronized void refuseNext(String action, int times, Function<Protocol, AwsError> refusal) {
        refusalsOf(action).addAll(Collections.nCopies(times, refusal));
    }

    private Deque<Function<Protocol, AwsError>> refusalsOf(String action) {
        return refusals.computeIfAbsent(action, absent -> new ArrayDeque<>());
    }
}
