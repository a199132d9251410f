package dev.upshift.manifest;

import java.io.IOException;
import java.io.InputStream;

/**
 * Size limits for scanned input. They are far above any real manifest, and low enough to reject a hostile file quickly.
 */
final class Limits {
    static final int FILE_BYTES = 512 << 20;

    /** For one Helm release, and for one archive with all that it nests. */
    static final int UNPACKED_BYTES = 128 << 20;

    static final int NESTING = 500;
    static final int NESTED_ARCHIVES = 8;

    /** How many values a document's aliases may stand for in all. */
    static final long ALIASED_VALUES = 5_000_000;

    private Limits() {}

    static byte[] readAtMost(InputStream in, int limit, String what) throws IOException {
        byte[] bytes = in.readNBytes(limit);
        if (in.read() >= 0) {
            throw tooLarge(what, limit);
        }
        return bytes;
    }

    static Unreadable tooLarge(String what, int limit) {
        return new Unreadable(what + " is larger than the limit of " + (limit >> 20) + " MiB.", null);
    }
}
