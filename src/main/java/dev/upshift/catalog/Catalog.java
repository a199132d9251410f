package dev.upshift.catalog;

import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.PodSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What Upshift knows without asking AWS. Each part is one data file and the record that it is read into. */
public record Catalog(
        SupportCalendar calendar,
        AddonImages addonImages,
        StockSettings stockSettings,
        ApiRemovals apis,
        BreakingChanges breakingChanges,
        Components components,
        ControllerReleases controllers) {
    public static Catalog bundled() {
        return Loaded.BUNDLED;
    }

    private static final class Loaded {
        static final Catalog BUNDLED = read(CatalogFiles.bundled());
    }

    /** The bundled data with the folder's files of the same names laid over it, entry by entry. */
    public static Catalog withOverlay(Path dir) {
        CatalogFiles files = CatalogFiles.overlaidBy(dir);
        Catalog catalog = read(files);
        files.refuseUnknownFiles();
        return catalog;
    }

    private static Catalog read(CatalogFiles files) {
        return new Catalog(
                files.read("calendar.yaml", SupportCalendar.class),
                files.read("addon-images.yaml", AddonImages.class),
                files.read("stock-settings.yaml", StockSettings.class),
                files.read("api-removals.yaml", ApiRemovals.class),
                files.read("breaking-changes.yaml", BreakingChanges.class),
                files.read("components.yaml", Components.class),
                files.read("controllers.yaml", ControllerReleases.class));
    }

    /** The {@link Image#shortName()} of the image whose tag is the add-on's release, where one is known. */
    public Optional<String> imageOf(String addon) {
        return Optional.ofNullable(addonImages.images().get(addon));
    }

    /** Whether some kind of this {@code apiVersion} is gone or going, from Kubernetes or from a component. */
    public boolean isFading(String apiVersion) {
        return apis.removals().containsKey(apiVersion)
                || components.withOldApi(apiVersion).isPresent();
    }

    /** The settings of a default add-on that are not as EKS ships them. */
    public List<AddonSetting> customSettings(AddonInstall install) {
        return install.settings().stream()
                .filter(setting -> !stockSettings.isStock(install.addon(), setting))
                .toList();
    }

    /** Whether the pods run the component with this id, such as {@code karpenter}. */
    public boolean runs(String component, PodSpec pods) {
        Components.Component known = components.components().get(component);
        return known != null && pods.images().stream().anyMatch(known::runsAs);
    }
}
