package dev.upshift.cli.support;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;

/**
 * Discards what is written once the reader of a pipe has gone, as {@code head} does when it has enough. The command goes on, so
 * a run is not cut off midway, and its exit code is still its own. Any other failure is passed on.
 */
final class ClosablePipe extends FilterOutputStream {
    private boolean readerHasGone;

    ClosablePipe(OutputStream out) {
        super(out);
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (readerHasGone) {
            return;
        }
        try {
            out.write(bytes, offset, length);
        } catch (IOException e) {
            readerHasGone = isBrokenPipe(e);
            if (!readerHasGone) {
                throw e;
            }
        }
    }

    /** Java gives no error number, only a message in the user's language. So a pipe is broken here, to learn that message. */
    private static boolean isBrokenPipe(IOException failure) throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (Pipe.SinkChannel sink = pipe.sink()) {
            sink.write(ByteBuffer.allocate(1));
            return false;
        } catch (IOException broken) {
            return Objects.equals(broken.getMessage(), failure.getMessage());
        }
    }
}
