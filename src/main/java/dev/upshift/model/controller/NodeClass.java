package dev.upshift.model.controller;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;

/** An EC2NodeClass. */
public record NodeClass(
        String name, Owner owner, boolean ready, AmiChoice amis, boolean raid0, boolean usesPlacementGroup) {
    public ObjectRef ref() {
        return ObjectRef.of("EC2NodeClass", name);
    }

    public NodeClass with(AmiChoice other) {
        return new NodeClass(name, owner, ready, other, raid0, usesPlacementGroup);
    }
}
