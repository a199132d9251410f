package dev.upshift.plan;

/** Which way an operation moves versions. */
public enum Direction {
    UP,
    DOWN;

    /** Whether something at this version has yet to move. */
    public <V extends Comparable<V>> boolean fallsShort(V present, V wanted) {
        int order = present.compareTo(wanted);
        return this == UP ? order < 0 : order > 0;
    }
}
