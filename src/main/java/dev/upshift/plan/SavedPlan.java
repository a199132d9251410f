package dev.upshift.plan;

/**
 * A plan together with the digest of its file.
 *
 * @param digest SHA-256 of the file's canonical content, in hex
 */
public record SavedPlan(String digest, Plan plan) {
    /** Returns a prefix of the digest that is short enough for names and labels. */
    public String id() {
        return idOf(digest);
    }

    public static String idOf(String digest) {
        return digest.substring(0, 12);
    }
}
