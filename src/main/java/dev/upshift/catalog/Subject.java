package dev.upshift.catalog;

import dev.upshift.model.RuleId;
import java.util.Arrays;

/** The chapters of the rule book, in order. */
public enum Subject {
    APIS("APIs"),
    VERSIONS("Versions"),
    ADDONS("Add-ons"),
    HEALTH("Health"),
    DRAINING("Draining"),
    ROOM("Room"),
    NODE_GROUPS("Node groups"),
    PERMISSIONS("Permissions"),
    GOING_OFFLINE("Going offline"),
    MAINTENANCE_WINDOWS("Maintenance windows"),
    ROLLBACK("Rollback"),
    DIAGNOSIS("Diagnosis"),
    MOVING_WORKLOADS("Moving workloads"),
    CONTROLLERS("Controllers"),
    TERRAFORM("Terraform"),
    RELEASES("Releases"),
    OTHER_CHANGES("Other changes in Kubernetes");

    private final String title;

    Subject(String title) {
        this.title = title;
    }

    public RuleBook.Entry rule(RuleId id, String why, String fix) {
        return new RuleBook.Entry(id.text(), title, why, fix);
    }

    static Subject titled(String title) {
        return Arrays.stream(values())
                .filter(subject -> subject.title.equals(title))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The rule book has no chapter " + title));
    }
}
