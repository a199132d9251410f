package dev.upshift.port;

import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.KarpenterEvent;
import dev.upshift.model.controller.NodeClaim;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Karpenter's custom resources and events. */
public interface KarpenterPort {
    /** Those of Auto Mode are left out. */
    List<NodePool> nodePools();

    List<NodeClass> nodeClasses();

    List<NodeClaim> nodeClaims();

    List<KarpenterEvent> karpenterEvents();

    interface Writer extends KarpenterPort {
        void setBudgets(String nodePool, List<NodePool.Budget> budgets);

        void setCpuLimit(String nodePool, @Nullable JsonNode limit);

        /** Of a static NodePool. */
        void setReplicas(String nodePool, int replicas);

        void setAmis(String nodeClass, AmiChoice amis);

        /**
         * Creates a copy of another NodePool, whose nodes have {@link NodePool#TEST_LABEL} for a label and for their only
         * taint.
         */
        void createTestPool(String name, String like);

        /** Its nodes are terminated too. */
        void deleteTestPool(String name);
    }
}
