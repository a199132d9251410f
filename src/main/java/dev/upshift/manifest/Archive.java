package dev.upshift.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** A packaged chart, or any other gzipped tar. Nothing is written to disk. */
final class Archive {
    private static final int GZIP_MAGIC = 0x1F8B;

    private int bytesLeft = Limits.UNPACKED_BYTES;

    static boolean isGzip(byte[] bytes) {
        return bytes.length > 2 && ByteBuffer.wrap(bytes).getShort() == GZIP_MAGIC;
    }

    /** Gives each file of interest its bytes and a name such as {@code chart.tgz!/web/templates/job.yaml}. */
    void unpack(String name, byte[] bytes, int depth, BiConsumer<String, byte[]> files) {
        if (depth >= Limits.NESTED_ARCHIVES) {
            throw new Unreadable("It nests archives deeper than the limit of " + Limits.NESTED_ARCHIVES + ".", null);
        }
        try {
            byte[] unpacked = unpack(bytes);
            if (!TarArchiveInputStream.matches(unpacked, unpacked.length)) {
                files.accept(name, unpacked);
                return;
            }
            TarArchiveInputStream tar = new TarArchiveInputStream(new ByteArrayInputStream(unpacked), UTF_8.name());
            for (var entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                FileType type = entry.isFile() && !entry.isSparse() ? FileType.of(entry.getName()) : FileType.OTHER;
                if (type == FileType.ARCHIVE) {
                    unpack(name + "!/" + entry.getName(), tar.readAllBytes(), depth + 1, files);
                } else if (type != FileType.OTHER) {
                    files.accept(name + "!/" + entry.getName(), tar.readAllBytes());
                }
            }
        } catch (IOException e) {
            throw new Unreadable("The archive is damaged or cut off.", null);
        }
    }

    private byte[] unpack(byte[] bytes) throws IOException {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
            byte[] unpacked = in.readNBytes(bytesLeft);
            if (in.read() >= 0) {
                throw Limits.tooLarge("The unpacked archive", Limits.UNPACKED_BYTES);
            }
            bytesLeft -= unpacked.length;
            return unpacked;
        }
    }
}
