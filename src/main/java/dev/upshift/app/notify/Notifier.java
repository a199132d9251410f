package dev.upshift.app.notify;

import dev.upshift.model.Names;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.NotificationChannel;
import dev.upshift.net.ProxyEnvironment;
import dev.upshift.store.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands the notifications of one command to its channels and hooks. Any thread may call it. */
public final class Notifier {
    /** How long the end of a command waits for all channels together. */
    private static final Duration LAST_WAIT = Duration.ofSeconds(5);

    private final Map<String, String> environment;
    private final Consumer<String> warn;
    private final BooleanSupplier stopRequested;
    private final List<Outbox> outboxes = new ArrayList<>();
    private final Map<String, Integer> occurrences = new HashMap<>();

    /** Each URL, with the name of its variable. */
    private final Map<String, String> secrets = new ConcurrentHashMap<>();

    private Permission permission = Permission.NOTHING;
    private boolean hasEnded;

    public enum Permission {
        /** In a dry run, and while a person at the terminal has not answered the prompt. */
        NOTHING,
        /** Nobody is watching, but nobody has confirmed the plan and its hooks either. */
        SEND,
        SEND_AND_RUN_HOOKS
    }

    /** @param warn is called from several threads */
    public Notifier(Map<String, String> environment, Consumer<String> warn, BooleanSupplier stopRequested) {
        this.environment = environment;
        this.warn = warning -> warn.accept(redacted(warning));
        this.stopRequested = stopRequested;
    }

    public synchronized void allow(Permission granted) {
        permission = granted;
    }

    /** Reads each channel's variable, and warns about those that cannot be used. */
    public synchronized void open(List<NotificationChannel> channels) {
        for (NotificationChannel channel : channels) {
            String url = environment.getOrDefault(channel.urlEnv(), "").strip();
            Optional<NotificationUrl> endpoint = NotificationUrl.parse(url, new ProxyEnvironment(environment));
            if (endpoint.isPresent()) {
                secrets.put(url, channel.urlEnv());
                outboxes.add(new Outbox(channel, endpoint.get(), warn));
            } else {
                warn.accept("The environment variable %s %s, so no %s notification is sent."
                        .formatted(
                                channel.urlEnv(),
                                url.isEmpty() ? "is not set" : "does not hold an http or https URL",
                                Names.of(channel.type())));
            }
        }
    }

    /** Returns at once. */
    synchronized void send(Notification notification) {
        if (permission == Permission.NOTHING || hasEnded || outboxes.isEmpty()) {
            return;
        }
        int occurrence = occurrences.merge(Payload.identityOf(notification), 1, Integer::sum);
        Instant now = Instant.now();
        for (Outbox outbox : outboxes) {
            if (outbox.channel().wants(notification.event())) {
                outbox.add(notification.event(), () -> switch (outbox.channel().type()) {
                    case SLACK -> Payload.slack(redacted(notification));
                    case WEBHOOK -> Payload.cloudEvent(redacted(notification), occurrence, now);
                });
            }
        }
    }

    /**
     * Sends the last notification, runs the hooks that it calls for, and waits a few seconds for the channels. Only the first call
     * counts, and the cluster's lock must have been released before it.
     *
     * @param last null if there is no news
     */
    void end(@Nullable Notification last, List<Hook> hooks) {
        boolean runsHooks;
        synchronized (this) {
            if (hasEnded) {
                return;
            }
            Optional.ofNullable(last).ifPresent(this::send);
            hasEnded = true;
            runsHooks = permission == Permission.SEND_AND_RUN_HOOKS;
        }
        long deadline = System.nanoTime() + LAST_WAIT.toNanos();
        outboxes.forEach(Outbox::close);
        if (last != null && runsHooks) {
            EndHooks.run(hooks, redacted(last), stopRequested.getAsBoolean()).forEach(warn);
        }
        outboxes.forEach(outbox -> outbox.awaitUntil(deadline));
    }

    /** A hook can print a URL, and its output becomes part of a message. JSON escapes no character that a URL can have. */
    private Notification redacted(Notification notification) {
        return Json.MAPPER.readValue(redacted(Json.MAPPER.writeValueAsString(notification)), Notification.class);
    }

    /** The longest first, because one URL may start with another. */
    private String redacted(String text) {
        String result = text;
        for (String url : secrets.keySet().stream()
                .sorted(Comparator.comparing(String::length).reversed())
                .toList()) {
            result = result.replace(url, "$" + secrets.get(url));
        }
        return result;
    }
}
