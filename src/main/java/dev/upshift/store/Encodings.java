package dev.upshift.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;

/** Reads text as editors and shells save it: UTF-8, UTF-16 or UTF-32, with or without a byte order mark. */
public final class Encodings {
    private static final int SIGNATURE_BYTES = 4;
    private static final Charset UTF_32BE = Charset.forName("UTF-32BE");
    private static final Charset UTF_32LE = Charset.forName("UTF-32LE");

    /** From section 5.2 of YAML 1.2. Without a mark, the zero bytes of an ASCII first character tell. */
    private static final List<Signature> SIGNATURES = List.of(
            new Signature("0000feff", UTF_32BE, 4),
            new Signature("000000..", UTF_32BE, 0),
            new Signature("fffe0000", UTF_32LE, 4),
            new Signature("..000000", UTF_32LE, 0),
            new Signature("feff.*", StandardCharsets.UTF_16BE, 2),
            new Signature("00.+", StandardCharsets.UTF_16BE, 0),
            new Signature("fffe.*", StandardCharsets.UTF_16LE, 2),
            new Signature("..00.*", StandardCharsets.UTF_16LE, 0),
            new Signature("efbbbf.*", StandardCharsets.UTF_8, 3));

    private static final Signature UNMARKED = new Signature(".*", StandardCharsets.UTF_8, 0);

    private Encodings() {}

    /** The text after the mark. Closing the reader closes the stream. */
    public static Reader decode(InputStream bytes, CodingErrorAction onBadBytes) throws IOException {
        PushbackInputStream in = new PushbackInputStream(bytes, SIGNATURE_BYTES);
        byte[] start = in.readNBytes(SIGNATURE_BYTES);
        String hex = HexFormat.of().formatHex(start);
        Signature signature = SIGNATURES.stream()
                .filter(candidate -> hex.matches(candidate.hexPattern()))
                .findFirst()
                .orElse(UNMARKED);
        in.unread(start, signature.markBytes(), start.length - signature.markBytes());
        return new InputStreamReader(
                in,
                signature.charset().newDecoder().onMalformedInput(onBadBytes).onUnmappableCharacter(onBadBytes));
    }

    private record Signature(String hexPattern, Charset charset, int markBytes) {}

    /** A whole file, in which bytes that are no text become U+FFFD. */
    public static String read(Path file) throws IOException {
        StringWriter text = new StringWriter();
        try (InputStream in = Files.newInputStream(file);
                Reader reader = decode(in, CodingErrorAction.REPLACE)) {
            reader.transferTo(text);
        }
        return text.toString();
    }
}
