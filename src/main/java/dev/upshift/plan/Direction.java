package dev.upshift.plan;

/** The direction in which an operation changes versions: up for an upgrade, down for a rollback. */
public enum Direction {
    UP,
    DOWN;

    /** Returns true if the present version has not yet reached the wanted one in this direction. */
    public <V extends Comparable<V>> boolean fallsShort(V present, V wanted) {
        int order = present.compareTo(wanted);
        return this == UP ? order < 0 : order > 0;
    }
}
