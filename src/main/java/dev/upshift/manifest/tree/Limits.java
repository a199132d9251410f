package dev.upshift.manifest.tree;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Size limits for scanned input. They are far above any real manifest, and low enough to reject a hostile file quickly.
 */
public final class Limits {
    public static final int FILE_BYTES = 512 << 20;

    /** For one Helm release, and for one archive with all that it nests. */
    public static final int UNPACKED_BYTES = 128 << 20;

    public static final int NESTING = 500;
    public static final int NESTED_ARCHIVES = 8;

    /** How many values a document's aliases may stand for in all. */
    public static final long ALIASED_VALUES = 5_000_000;

    private static final int CHUNK = 1 << 16;

    /** Reading holds the bytes, the text and its documents at once. */
    private static final int COPIES = 4;

    private Limits() {}

    /** What is too large is counted to the limit but not kept, so that refusing it never exhausts the heap. */
    public static byte[] readAtMost(InputStream in, int limit, String what) throws IOException {
        List<byte[]> chunks = new ArrayList<>();
        long size = 0;
        for (byte[] chunk = in.readNBytes(CHUNK); chunk.length > 0; chunk = in.readNBytes(CHUNK)) {
            size += chunk.length;
            if (size > limit) {
                throw tooLarge(what, limit);
            }
            if (fitsHeap(size)) {
                chunks.add(chunk);
            } else {
                chunks.clear();
            }
        }
        require(size, limit, what);
        ByteBuffer bytes = ByteBuffer.allocate((int) size);
        chunks.forEach(bytes::put);
        return bytes.array();
    }

    /** Refuses content of this size before it is read. */
    public static void require(long size, int limit, String what) {
        if (size > limit) {
            throw tooLarge(what, limit);
        }
        if (!fitsHeap(size)) {
            throw needsMemory(what);
        }
    }

    private static boolean fitsHeap(long size) {
        return size <= Runtime.getRuntime().maxMemory() / COPIES;
    }

    public static Unreadable needsMemory(String what) {
        return new Unreadable("%s does not fit in Java's heap of %d MiB. Raise -Xmx in UPSHIFT_JAVA_OPTS."
                .formatted(what, Runtime.getRuntime().maxMemory() >> 20));
    }

    public static Unreadable tooLarge(String what, int limit) {
        return new Unreadable(what + " is larger than the limit of " + (limit >> 20) + " MiB.");
    }
}
