package dev.upshift.plan;

/** A question about the versions of the control plane, nodes and add-ons, with one answer for every other goal. */
public interface VersionGoalVisitor<R> extends Goal.Visitor<R> {
    R condition(Goal.Condition goal);

    @Override
    default R back(Goal.Back goal) {
        return goal.to().accept(this);
    }

    @Override
    default R sited(Goal.Sited goal) {
        return condition(goal);
    }

    @Override
    default R vacated(Goal.Vacated goal) {
        return condition(goal);
    }

    @Override
    default R deleted(Goal.Deleted goal) {
        return condition(goal);
    }

    @Override
    default R componentAt(Goal.ComponentAt goal) {
        return condition(goal);
    }

    @Override
    default R appAt(Goal.AppAt goal) {
        return condition(goal);
    }

    @Override
    default R apiUnused(Goal.ApiUnused goal) {
        return condition(goal);
    }

    @Override
    default R roleAllows(Goal.RoleAllows goal) {
        return condition(goal);
    }

    @Override
    default R karpenterMigrated(Goal.KarpenterMigrated goal) {
        return condition(goal);
    }

    @Override
    default R imageAt(Goal.ImageAt goal) {
        return kubeletsAt(goal.bare());
    }
}
