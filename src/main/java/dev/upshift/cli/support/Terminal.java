package dev.upshift.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.upshift.process.Ttys;
import dev.upshift.report.layout.TextStyle;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;

/**
 * The standard streams, environment variables and working directory of the process.
 *
 * @param ttys the streams that are connected to a terminal
 */
public record Terminal(
        InputStream in,
        PrintWriter out,
        PrintWriter err,
        Set<Channel> ttys,
        Map<String, String> environment,
        Path workingDirectory) {

    public enum Channel {
        IN(0),
        OUT(1),
        ERR(2);

        private final int descriptor;

        Channel(int descriptor) {
            this.descriptor = descriptor;
        }
    }

    public static Terminal ofThisProcess() {
        // Not System.out, which would hide a full disk from checkError.
        return new Terminal(
                System.in,
                writerTo(FileDescriptor.out),
                writerTo(FileDescriptor.err),
                Arrays.stream(Channel.values())
                        .filter(channel -> Ttys.isTty(channel.descriptor))
                        .collect(toUnmodifiableSet()),
                System.getenv(),
                Path.of("").toAbsolutePath());
    }

    public TextStyle styleOf(Channel channel) {
        return canDraw(channel) && environment.getOrDefault("NO_COLOR", "").isEmpty()
                ? TextStyle.COLOUR
                : TextStyle.PLAIN;
    }

    /** Whether the channel is a terminal that understands escape sequences. */
    public boolean canDraw(Channel channel) {
        return ttys.contains(channel) && !"dumb".equals(environment.get("TERM"));
    }

    boolean canAsk() {
        return ttys.contains(Channel.IN) && ttys.contains(Channel.ERR);
    }

    /** Only the full word "yes" counts as confirmation. */
    boolean confirms(String question) {
        err.print("\n" + TextStyle.clean(question) + " Type 'yes' to continue: ");
        err.flush();
        try {
            String answer = new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
            return answer != null && answer.strip().equalsIgnoreCase("yes");
        } catch (IOException e) {
            return false;
        }
    }

    private static PrintWriter writerTo(FileDescriptor descriptor) {
        return new PrintWriter(new ClosablePipe(new FileOutputStream(descriptor)), false, UTF_8);
    }
}
