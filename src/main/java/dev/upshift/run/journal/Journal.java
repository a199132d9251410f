package dev.upshift.run.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import dev.upshift.store.IoFailures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;

/** Writes a run's events as JSON lines to a file next to the plan. The file is for people: no run ever reads it. */
public final class Journal implements Consumer<RunEvent> {
    public static final String SUFFIX = ".journal.jsonl";

    private final Path file;
    private boolean opened;

    public Journal(Path planFile) {
        file = fileOf(planFile);
    }

    public static Path fileOf(Path planFile) {
        return planFile.resolveSibling(planFile.getFileName() + SUFFIX);
    }

    @Override
    public void accept(RunEvent event) {
        try (FileChannel channel =
                FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            String separator = !opened && endsInMidLine(channel) ? "\n" : "";
            opened = true;
            ByteBuffer line = UTF_8.encode(separator + Documents.formatLine(DocumentKind.EVENT, event) + "\n");
            channel.position(channel.size());
            while (line.hasRemaining()) {
                channel.write(line);
            }
            if (event.type() == RunEvent.Type.CHANGE) {
                channel.force(false);
            }
        } catch (IOException e) {
            throw new UpshiftException(
                    Reason.WRITE_FAILED,
                    "Could not write the journal " + file + ": " + IoFailures.describe(e)
                            + ". Upshift starts no change that it cannot record.",
                    "Free some disk space, or copy the plan to a writable folder. Then apply the plan again.",
                    e);
        }
    }

    /** For a run that has to go on without its journal. */
    public void tryToAccept(RunEvent event) {
        try {
            accept(event);
        } catch (UpshiftException unwritable) {
            // The event is still printed.
        }
    }

    /** A crash or a full disk can leave an incomplete last line. */
    private static boolean endsInMidLine(FileChannel channel) throws IOException {
        ByteBuffer last = ByteBuffer.allocate(1);
        return channel.size() > 0 && channel.read(last, channel.size() - 1) == 1 && last.get(0) != '\n';
    }
}
