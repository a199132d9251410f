package dev.upshift.catalog;

import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.PodSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The reference data that Upshift has without calling AWS. Each part is one data file and the record that it is read
 * into.
 */
public final class Catalog {
    private static final Catalog BUNDLED = new Catalog(CatalogFiles.bundled());

    private final Supplier<SupportCalendar> calendar;
    private final Supplier<AddonImages> addonImages;
    private final Supplier<StockSettings> stockSettings;
    private final Supplier<ApiRemovals> apis;
    private final Supplier<BreakingChanges> breakingChanges;
    private final Supplier<Components> components;
    private final Supplier<ControllerReleases> controllers;
    private final Supplier<Operators> operators;
    private final Supplier<KnownWorkloads> knownWorkloads;
    private final Supplier<WithdrawnImages> withdrawnImages;

    private Catalog(CatalogFiles files) {
        calendar = files.part("calendar.yaml", SupportCalendar.class);
        addonImages = files.part("addon-images.yaml", AddonImages.class);
        stockSettings = files.part("stock-settings.yaml", StockSettings.class);
        apis = files.part("api-removals.yaml", ApiRemovals.class);
        breakingChanges = files.part("breaking-changes.yaml", BreakingChanges.class);
        components = files.part("components.yaml", Components.class);
        controllers = files.part("controllers.yaml", ControllerReleases.class);
        operators = files.part("operators.yaml", Operators.class);
        knownWorkloads = files.part("known-workloads.yaml", KnownWorkloads.class);
        withdrawnImages = files.part("withdrawn-images.yaml", WithdrawnImages.class);
    }

    public static Catalog bundled() {
        return BUNDLED;
    }

    /** The bundled data with the folder's files of the same names laid over it, entry by entry. */
    public static Catalog withOverlay(Path dir) {
        CatalogFiles files = CatalogFiles.overlaidBy(dir);
        Catalog catalog = new Catalog(files);
        files.refuseUnknownFiles();
        return catalog;
    }

    public SupportCalendar calendar() {
        return calendar.get();
    }

    public AddonImages addonImages() {
        return addonImages.get();
    }

    public StockSettings stockSettings() {
        return stockSettings.get();
    }

    public ApiRemovals apis() {
        return apis.get();
    }

    public BreakingChanges breakingChanges() {
        return breakingChanges.get();
    }

    public Components components() {
        return components.get();
    }

    public ControllerReleases controllers() {
        return controllers.get();
    }

    public Operators operators() {
        return operators.get();
    }

    public KnownWorkloads knownWorkloads() {
        return knownWorkloads.get();
    }

    public WithdrawnImages withdrawnImages() {
        return withdrawnImages.get();
    }

    /** The {@link Image#shortName()} of the image whose tag is the add-on's release, where one is known. */
    public Optional<String> imageOf(String addon) {
        return Optional.ofNullable(addonImages().images().get(addon));
    }

    /** Whether some kind of this {@code apiVersion} is removed or deprecated, in Kubernetes or in a component. */
    public boolean isFading(String apiVersion) {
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
}
