package dev.upshift.app.notify;

import dev.upshift.model.Names;
import dev.upshift.model.Words;
import dev.upshift.model.settings.NotificationChannel;
import dev.upshift.model.settings.NotificationEvent;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Sends one channel's notifications in order, on a thread of its own, so that a slow receiver delays nothing else. */
final class Outbox {
    private static final int ATTEMPTS = 3;
    private static final Duration RETRY_DELAY = Duration.ofMillis(500);

    private final NotificationChannel channel;
    private final NotificationUrl endpoint;
    private final Consumer<String> warn;
    private final AtomicInteger unsent = new AtomicInteger();
    private final ExecutorService sender = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task, "upshift-notify");
        thread.setDaemon(true);
        return thread;
    });
    private volatile boolean isGivenUp;

    /** Only the sender's thread uses this and {@link #notBeforeNanos}. */
    private boolean isGone;

    private long notBeforeNanos = System.nanoTime();

    Outbox(NotificationChannel channel, NotificationUrl endpoint, Consumer<String> warn) {
        this.channel = channel;
        this.endpoint = endpoint;
        this.warn = warn;
    }

    NotificationChannel channel() {
        return channel;
    }

    /** Returns at once. Even the payload is made on the sender's thread. */
    void add(NotificationEvent event, Supplier<Payload> payload) {
        unsent.incrementAndGet();
        sender.execute(() -> {
            try {
                deliver(payload.get()).ifPresent(why -> report(event, why));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (RuntimeException e) {
                report(event, "Upshift hit an unexpected " + e.getClass().getSimpleName());
            } finally {
                unsent.decrementAndGet();
            }
        });
    }

    /** Nothing may be added afterwards. */
    void close() {
        sender.shutdown();
    }

    /** @param deadlineNanos by {@link System#nanoTime}; what is not sent by then is dropped */
    void awaitUntil(long deadlineNanos) {
        try {
            if (sender.awaitTermination(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        int dropped = unsent.get();
        isGivenUp = true;
        sender.shutdownNow();
        if (dropped > 0) {
            warn.accept("Upshift stopped waiting for the server in %s, so %s may not have arrived."
                    .formatted(channel.urlEnv(), Words.count(dropped, "notification")));
        }
    }

    /** Returns the reason if it was not delivered. */
    private Optional<String> deliver(Payload payload) throws InterruptedException {
        for (int attempt = 1; !isGone; attempt++) {
            TimeUnit.NANOSECONDS.sleep(notBeforeNanos - System.nanoTime());
            NotificationUrl.Reply reply = endpoint.post(payload);
            notBeforeNanos = System.nanoTime() + reply.retryAfter().toNanos();
            if (reply.status() == NotificationUrl.Status.DELIVERED) {
                break;
            }
            isGone = reply.status() == NotificationUrl.Status.GONE;
            if (attempt == ATTEMPTS || !isWorthRepeating(reply)) {
                return Optional.of(reply.why() + (isGone ? ", so this run sends it nothing more" : ""));
            }
            if (reply.status() == NotificationUrl.Status.FAILED) {
                Thread.sleep(RETRY_DELAY.toMillis() * attempt);
            }
        }
        return Optional.empty();
    }

    /** Once the run has ended, the little time that is left goes to the last notification, which says how it ended. */
    private boolean isWorthRepeating(NotificationUrl.Reply reply) {
        boolean delaysTheLast = sender.isShutdown() && unsent.get() > 1;
        return reply.status() == NotificationUrl.Status.RATE_LIMITED
                || (reply.status() == NotificationUrl.Status.FAILED && !delaysTheLast);
    }

    private void report(NotificationEvent event, String why) {
        if (!isGivenUp) {
            warn.accept("The '%s' notification was not sent to the URL in %s: %s."
                    .formatted(Names.of(event), channel.urlEnv(), why));
        }
    }
}
