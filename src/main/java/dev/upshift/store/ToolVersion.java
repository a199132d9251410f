package dev.upshift.store;

/** This release's version, which the build writes into a resource. */
public final class ToolVersion {
    private static final String VERSION = Bundled.text("version.txt").strip();

    private ToolVersion() {}

    public static String get() {
        return VERSION;
    }
}
