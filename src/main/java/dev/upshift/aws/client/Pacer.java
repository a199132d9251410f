package dev.upshift.aws.client;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;

/**
 * A shared rate limiter. It slows all calls down after AWS throttles one, and then speeds up again. The SDK's adaptive
 * retry mode is similar, but it stops retrying when hundreds of calls are throttled at once.
 */
public final class Pacer implements ExecutionInterceptor {
    private static final int TOO_MANY_REQUESTS = 429;
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final double SLOWEST = 2;
    private static final double CUT = 0.7;
    private static final double GAIN_PER_SUCCESS = 0.05;

    /** When each of the last second's calls succeeded. */
    private final Deque<Long> successes = new ArrayDeque<>();

    private final Lock queue = new ReentrantLock(true);
    private double callsPerSecond = Double.POSITIVE_INFINITY;
    private long lastSentAt = System.nanoTime();
    private long lastCutAt = System.nanoTime() - SECOND;

    @Override
    public void beforeTransmission(Context.BeforeTransmission context, ExecutionAttributes attributes) {
        // Only one thread waits at a time, so that each call uses the latest rate.
        queue.lock();
        try {
            LockSupport.parkNanos(lastSentAt + gap() - System.nanoTime());
            lastSentAt = System.nanoTime();
        } finally {
            queue.unlock();
        }
    }

    @Override
    public synchronized void afterTransmission(Context.AfterTransmission context, ExecutionAttributes attributes) {
        long now = System.nanoTime();
        successes.removeIf(at -> now - at > SECOND);
        if (context.httpResponse().statusCode() != TOO_MANY_REQUESTS) {
            successes.add(now);
            callsPerSecond += GAIN_PER_SUCCESS;
        } else if (now - lastCutAt >= SECOND) {
            callsPerSecond = Math.max(SLOWEST, CUT * Math.min(callsPerSecond, successes.size()));
            lastCutAt = now;
        }
    }

    private synchronized long gap() {
        return (long) (SECOND / callsPerSecond);
    }
}
