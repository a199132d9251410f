package dev.upshift.catalog;

import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.PodSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The reference data that Upshift has without calling AWS. Each part is one data file and the record that it is read
 * into.
 */
public final class Catalog {
    private static final Catalog BUNDLED = new Catalog(new CatalogFiles());

    private final CatalogFiles files;

    private Catalog(CatalogFiles files) {
        this.files = files;
    }

    public static Catalog bundled() {
        return BUNDLED;
    }

    /** The bundled data with the folder's files of the same names laid over it, entry by entry. */
    public static Catalog withOverlay(Path dir) {
        return new Catalog(CatalogFiles.overlaidBy(dir));
    }

    public SupportCalendar calendar() {
        return files.part(SupportCalendar.class);
    }

    public AddonImages addonImages() {
        return files.part(AddonImages.class);
    }

    public StockSettings stockSettings() {
        return files.part(StockSettings.class);
    }

    public ApiRemovals apis() {
        return files.part(ApiRemovals.class);
    }

    public BreakingChanges breakingChanges() {
        return files.part(BreakingChanges.class);
    }

    public Components components() {
        return files.part(Components.class);
    }

    public ControllerReleases controllers() {
        return files.part(ControllerReleases.class);
    }

    public Operators operators() {
        return files.part(Operators.class);
    }

    public KnownWorkloads knownWorkloads() {
        return files.part(KnownWorkloads.class);
    }

    public WithdrawnImages withdrawnImages() {
        return files.part(WithdrawnImages.class);
    }

    /** The {@link Image#shortName()} of the image whose tag is the add-on's release, where one is known. */
    public Optional<String> imageOf(String addon) {
        return Optional.ofNullable(addonImages().images().get(addon));
    }

    /** Whether some kind of this {@code apiVersion} is removed or deprecated, in Kubernetes or in a component. */
    public boolean isDeprecated(String apiVersion) {
        return apis().removals().containsKey(apiVersion)
                || components().withOldApi(apiVersion).isPresent();
    }

    /** The settings of a default add-on that are not as EKS ships them. */
    public List<AddonSetting> customSettings(AddonInstall install) {
        return install.settings().stream()
                .filter(setting -> !stockSettings().isStock(install.addon(), setting))
                .toList();
    }

    /** Whether the pods run the component with this id, such as {@code karpenter}. */
    public boolean runs(String component, PodSpec pods) {
        Components.Component known = components().components().get(component);
        return known != null && pods.images().stream().anyMatch(known::runsAs);
    }

    /** Whether the pods run the add-on's main image. */
    public boolean runsAddon(String addon, PodSpec pods) {
        return pods.images().stream().anyMatch(image -> imageOf(addon).equals(Optional.of(image.shortName())));
    }
}
