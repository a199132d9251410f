package dev.upshift.plan;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.kube.NodeSet;
import java.util.Optional;

/**
 * The safety checks that run immediately before an action. Each kind of gate holds what its rules need to know, so the
 * compiler asks every action that names it for those facts.
 */
public sealed interface Gate {
    <R> R accept(Visitor<R> visitor);

    default boolean exists() {
        return !(this instanceof None);
    }

    /** Whether more is checked than the applications' health. */
    default boolean hasRules() {
        return exists() && !(this instanceof Health);
    }

    default boolean startsCanary() {
        return this instanceof NodegroupCanary || this instanceof NodePoolCanary;
    }

    interface Visitor<R> {
        /** For {@link None} and {@link Health}. */
        R withoutRules();

        R outage();

        R controlPlane(ControlPlane gate);

        R nodeUpdate(NodeUpdate gate);

        R drain(Drain gate);

        R workloadMove(WorkloadMove gate);

        R testPods();

        R nodegroupCanary();

        R nodePoolCanary(NodePoolCanary gate);

        R drift(Drift gate);
    }

    /** The action disrupts nothing, or it only undoes a temporary change. */
    record None() implements Gate {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.withoutRules();
        }
    }

    /** Only the applications' health is checked. Every gate below checks it too. */
    record Health() implements Gate {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.withoutRules();
        }
    }

    /** The action takes all the nodes of a node group or a NodePool away. */
    record Outage() implements Gate {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.outage();
        }
    }

    /** The action upgrades or rolls back the control plane. */
    record ControlPlane(KubeVersion to) implements Gate {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.controlPlane(this);
        }
    }

    /**
     * The action replaces nodes, or waits while they are replaced.
     *
     * @param forcedBy the flag that lets it override a PodDisruptionBudget, if the plan has that flag
     */
    record NodeUpdate(Goal.KubeletsAt goal, Optional<Consent> forcedBy) implements Gate {
        public static NodeUpdate neverForced(Goal.KubeletsAt goal) {
            return new NodeUpdate(goal, Optional.empty());
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.nodeUpdate(this);
        }
    }

    /** Upshift itself drains these nodes, or prepares to. */
    record Drain(NodeSet nodes) implements Gate {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.drain(this);
        }
    }

    /** The action moves a workload's pods by editing their template. */
    record WorkloadMove(MigrationAction.MoveWorkload move) implements Gate {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.workloadMove(this);
        }
    }

    /** The action starts test pods on the node group that the plan's workloads move to. */
    record TestPods() implements Gate {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.testPods();
        }
    }

    /** The action starts a canary. What would block the node group update is found before the canary costs any time. */
    record NodegroupCanary() implements Gate {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.nodegroupCanary();
        }
    }

    /** The action starts a canary of a NodePool, which gets the rules for replacing all its nodes. */
    record NodePoolCanary(Goal.KubeletsAt goal) implements Gate {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.nodePoolCanary(this);
        }
    }

    /** The action lets Karpenter replace the nodes of a NodePool. */
    record Drift(NodeSet nodePool) implements Gate {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.drift(this);
        }
    }
}
