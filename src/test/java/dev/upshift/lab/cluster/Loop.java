package dev.upshift.lab.cluster;

import org.jspecify.annotations.Nullable;

/** Repeats a round of work on a thread of its own. Whatever goes wrong there is thrown when it is closed. */
public final class Loop implements AutoCloseable {
    private final Thread thread;
    private volatile boolean closed;
    private volatile @Nullable Throwable failure;

    public Loop(String name, Runnable round) {
        thread = new Thread(() -> repeat(round), name);
        thread.setDaemon(true);
        thread.start();
    }

    private void repeat(Runnable round) {
        while (!closed) {
            try {
                round.run();
            } catch (Api.Away e) {
                // The next round tries again.
            } catch (RuntimeException | AssertionError e) {
                failure = closed ? null : e;
                return;
            }
            Await.pause();
        }
    }

    public void requireWorking() {
        if (failure != null) {
            throw new AssertionError("The lab's " + thread.getName() + " failed", failure);
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        requireWorking();
    }
}
