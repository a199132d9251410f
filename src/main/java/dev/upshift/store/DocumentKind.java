package dev.upshift.store;

/** The {@code kind} of each JSON document. Each has a schema of the same name. */
public enum DocumentKind {
    SNAPSHOT("a snapshot"),
    PLAN("a plan"),
    FINDINGS("a list of findings"),
    STATUS("a status report"),
    EVENT("a journal of events"),
    PREVIEW("a dry run's report"),
    RULES("a list of rules"),
    REHEARSAL("a rehearsal's report"),
    CAPACITY("a capacity report"),
    BACKUP("a backup"),
    SANDBOX("a sandbox's state"),
    RELEASE("a comparison of releases"),
    RELEASE_FILE("a release file"),
    FLEET_STATUS("a fleet status report"),
    CAMPAIGN("a campaign"),
    SOAK("the record of a soak"),
    FLEET_RUN("a fleet progress report"),
    PERMISSIONS("a list of permissions"),
    NOTIFICATION("a notification"),
    FIX("a list of edits"),
    RESULT("a command's result"),
    ERROR("an error report");

    private final String phrase;

    DocumentKind(String phrase) {
        this.phrase = phrase;
    }

    /** Returns the name that messages use for a file of this kind. */
    String phrase() {
        return phrase;
    }

    /** Returns advice on how to get a valid file of this kind. */
    String remedy() {
        return switch (this) {
            case SNAPSHOT -> "Use an unedited file from `upshift snapshot --save FILE`, or take a new snapshot.";
            case PLAN -> "Use an unedited file from `upshift plan`, or create a new plan.";
            case SANDBOX -> "Create a new sandbox with `upshift sandbox create DIR`.";
            default -> "Use an unedited file that Upshift wrote.";
        };
    }
}
