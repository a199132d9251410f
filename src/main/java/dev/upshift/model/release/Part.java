package dev.upshift.model.release;

/** The kind of an entry in a release. */
public enum Part {
    KUBERNETES,
    /** Named by its AMI type, and by its node group too where node groups of one type differ. */
    NODE_IMAGE,
    ADDON,
    CONTROLLER,
    /** A component of someone else's release, of which no more is known. */
    COMPONENT,
    /** A Helm release, at its chart's version. */
    APP;

    public enum Section {
        COMPONENTS,
        APPS
    }

    public Section section() {
        return this == APP ? Section.APPS : Section.COMPONENTS;
    }
}
