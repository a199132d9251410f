package dev.upshift.policy.controller;

import dev.upshift.catalog.Components;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.kube.ApiUse;
import dev.upshift.model.kube.Inventory;
import java.util.List;

/**
 * An API version that an upgrade of a component stops serving, and that the cluster may still use.
 *
 * @param users the objects that are known to use it; empty if the objects could not be listed
 */
public record DroppedApi(String apiVersion, Components.OldApi removal, List<ObjectRef> users) {
    /** Leaves out an API version only if its objects were listed, and none of them uses it. */
    public static List<DroppedApi> between(
            Components.Component component, Version from, Version to, Inventory inventory) {
        return component.apisDropped(from, to).entrySet().stream()
                .map(api -> new DroppedApi(api.getKey(), api.getValue(), usersOf(api.getKey(), component, inventory)))
                .filter(api ->
                        !api.users().isEmpty() || !inventory.checkedApis().contains(api.apiVersion()))
                .toList();
    }

    public static List<ObjectRef> usersOf(String apiVersion, Components.Component component, Inventory inventory) {
        Components.OldApi removal = component.oldApis().get(apiVersion);
        return inventory.apiUses().stream()
                .filter(use -> use.apiVersion().equals(apiVersion))
                .map(ApiUse::object)
                .filter(object -> removal != null && removal.covers(object.kind()))
                .distinct()
                .sorted()
                .toList();
    }

    /** The objects to convert, as the object of a sentence. */
    public String objects() {
        if (users.isEmpty()) {
            return "any " + apiVersion + " objects";
        }
        return users.get(0) + (users.size() == 1 ? "" : " and " + (users.size() - 1) + " more") + " from " + apiVersion;
    }
}
