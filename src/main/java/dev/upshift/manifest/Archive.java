package dev.upshift.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.manifest.tree.Limits;
import dev.upshift.manifest.tree.Unreadable;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/** A packaged chart, or any other gzipped tar. Nothing is written to disk. */
final class Archive {
    private static final int GZIP_MAGIC = 0x1F8B;
    private static final String WHAT = "The unpacked archive";

    private int bytesLeft = Limits.UNPACKED_BYTES;

    static boolean isGzip(byte[] bytes) {
        return bytes.length > 2 && ByteBuffer.wrap(bytes).getShort() == GZIP_MAGIC;
    }

    /** Gives each file of interest its bytes and a name such as {@code chart.tgz!/web/templates/job.yaml}. */
    void unpack(String name, byte[] bytes, int depth, BiConsumer<String, byte[]> files) {
        if (depth >= Limits.NESTED_ARCHIVES) {
            throw new Unreadable("It nests archives deeper than the limit of " + Limits.NESTED_ARCHIVES + ".");
        }
        try (InputStream unpacked =
                new BufferedInputStream(new Counted(new GZIPInputStream(new ByteArrayInputStream(bytes))))) {
            if (!isTar(unpacked)) {
                files.accept(name, read(unpacked));
                return;
            }
            TarArchiveInputStream tar = new TarArchiveInputStream(unpacked, UTF_8.name());
            for (var entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                FileType type = entry.isFile() && !entry.isSparse() ? FileType.of(entry.getName()) : FileType.OTHER;
                if (type == FileType.ARCHIVE) {
                    unpack(name + "!/" + entry.getName(), read(tar), depth + 1, files);
                } else if (type != FileType.OTHER) {
                    files.accept(name + "!/" + entry.getName(), read(tar));
                }
            }
            // The checksum comes last.
            unpacked.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new Unreadable("The archive is damaged or cut off.");
        }
    }

    private static boolean isTar(InputStream in) throws IOException {
        in.mark(TarConstants.DEFAULT_RCDSIZE);
        byte[] header = in.readNBytes(TarConstants.DEFAULT_RCDSIZE);
        in.reset();
        return TarArchiveInputStream.matches(header, header.length);
    }

    private static byte[] read(InputStream in) throws IOException {
        return Limits.readAtMost(in, Limits.UNPACKED_BYTES, WHAT);
    }

    /** Counts every unpacked byte against the limit, also those of files that are passed over. */
    private final class Counted extends InputStream {
        private final InputStream in;

        Counted(InputStream in) {
            this.in = in;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = in.read(buffer, offset, length);
            bytesLeft -= Math.max(0, count);
            if (bytesLeft < 0) {
                throw Limits.tooLarge(WHAT, Limits.UNPACKED_BYTES);
            }
            return count;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
