package dev.upshift.app.access;

import dev.upshift.model.access.Permission;

/**
 * A permission that a step needs.
 *
 * @param certain the step fails without it. Otherwise it may, and a denial is only a warning.
 */
record Need(Permission permission, boolean certain) {
    static Need of(Permission permission) {
        return new Need(permission, true);
    }

    Need perhaps() {
        return new Need(permission, false);
    }
}
