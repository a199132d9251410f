package dev.upshift.catalog;

import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.AddonSetting;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What Upshift knows without asking AWS. Each part is one data file and the record that it is read into. */
public record Catalog(SupportCalendar calendar, AddonImages addonImages, StockSettings stockSettings) {
    public static Catalog bundled() {
        return read(CatalogFiles.bundled());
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
                files.read("stock-settings.yaml", StockSettings.class));
    }

    /** The {@link Image#shortName()} of the image whose tag is the add-on's release, where one is known. */
    public Optional<String> imageOf(String addon) {
        return Optional.ofNullable(addonImages.images().get(addon));
    }

    /** The settings of a default add-on that are not as EKS ships them. */
    public List<AddonSetting> customSettings(AddonInstall install) {
        return install.settings().stream()
                .filter(setting -> !stockSettings.isStock(install.addon(), setting))
                .toList();
    }
}
