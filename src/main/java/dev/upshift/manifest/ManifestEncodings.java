package dev.upshift.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Optional;

/** Converts manifests from the encodings that editors and shells use to UTF-8. */
final class ManifestEncodings {
    private static final int PREFIX = 4;

    private ManifestEncodings() {}

    /** The same array if it is UTF-8 already, or near enough. Lines end in LF or CRLF afterwards. */
    static byte[] toUtf8(byte[] bytes) {
        byte[] text = wideCharsetOf(bytes)
                .map(charset -> new String(bytes, charset).getBytes(UTF_8))
                .orElse(bytes);
        for (int at = 0; at < text.length && text[at] != '\n'; at++) {
            if (text[at] == '\r' && at + 1 < text.length && text[at + 1] != '\n') {
                return new String(text, UTF_8)
                        .replace("\r\n", "\n")
                        .replace('\r', '\n')
                        .getBytes(UTF_8);
            }
        }
        return text;
    }

    /** As YAML's specification tells them: by the byte-order mark, or by where the first character's zeros fall. */
    private static Optional<Charset> wideCharsetOf(byte[] bytes) {
        if (bytes.length < PREFIX) {
            return Optional.empty();
        }
        boolean littleMark = bytes[0] == (byte) 0xFF && bytes[1] == (byte) 0xFE;
        boolean bigMark = bytes[0] == (byte) 0xFE && bytes[1] == (byte) 0xFF;
        if (bytes[0] == 0 || bigMark) {
            return Optional.of(Charset.forName(bytes[1] == 0 ? "UTF-32BE" : "UTF-16BE"));
        }
        if (bytes[1] == 0 || littleMark) {
            return Optional.of(Charset.forName(bytes[2] == 0 && bytes[3] == 0 ? "UTF-32LE" : "UTF-16LE"));
        }
        return Optional.empty();
    }
}
