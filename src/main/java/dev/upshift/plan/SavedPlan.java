package dev.upshift.plan;

/**
 * A plan as it stands in its file.
 *
 * @param digest SHA-256 of the file's canonical content, in hex
 */
public record SavedPlan(String digest, Plan plan) {
    /** Short enough for names and marks. */
    public String id() {
        return idOf(digest);
    }

    public static String idOf(String digest) {
        return digest.substring(0, 12);
    }
}
