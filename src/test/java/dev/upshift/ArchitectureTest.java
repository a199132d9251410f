package dev.upshift;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import dev.upshift.catalog.Explained;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Imports point one way, towards the model. */
class ArchitectureTest {
    /** A package may import only those before it. */
    private static final List<String> ORDER = List.of(
            "model",
            "store",
            "catalog",
            "policy",
            "manifest",
            "port",
            "observe",
            "plan",
            "check",
            "run",
            "process",
            "net",
            "aws",
            "kube",
            "helm",
            "terraform",
            "sandbox",
            "release",
            "report",
            "app",
            "cli");

    private static final String[] DECISIONS = packages("model", "catalog", "policy", "check", "plan");
    private static final String[] ADAPTERS = packages("aws", "kube", "helm", "terraform", "sandbox");
    private static final JavaClasses PRODUCT = importProduct();

    @Test
    void everyPackageHasItsPlaceInTheOrder() {
        classes()
                .that()
                .resideOutsideOfPackage("dev.upshift")
                .should()
                .resideInAnyPackage(packages(ORDER))
                .check(PRODUCT);
    }

    @Test
    void importsPointTowardsTheModel() {
        for (int position = 0; position < ORDER.size() - 1; position++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(ORDER.get(position)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(ORDER.subList(position + 1, ORDER.size())))
                    .allowEmptyShould(true)
                    .check(PRODUCT);
        }
    }

    @Test
    void thereAreNoCycles() {
        slices().matching("dev.upshift.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void decisionsReachNeitherTheClusterNorTheClock() {
        noClasses()
                .that()
                .resideInAnyPackage(DECISIONS)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages("port", "observe"))
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(LocalDate.class, "now")
                .check(PRODUCT);
    }

    @Test
    void adaptersAndTheSandboxKnowNothingOfPlans() {
        noClasses()
                .that()
                .resideInAnyPackage(ADAPTERS)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages("check", "plan", "run"))
                .check(PRODUCT);
    }

    @Test
    void theSandboxDoesNotShareThePolicyThatItPutsToTheTest() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("sandbox"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages("policy"))
                .check(PRODUCT);
    }

    @Test
    void theValidatorUsesOnlyTheModelAndThePlanItself() {
        classes()
                .that()
                .resideInAPackage("dev.upshift.plan.validate")
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage(
                                "java..", "org.jspecify..", "dev.upshift.model..", "dev.upshift.plan.validate")
                        .or(resideInAPackage("dev.upshift.plan").and(describe("are data", ArchitectureTest::isData))))
                .check(PRODUCT);
    }

    /** A rule that is not registered would never be asked, and nothing else would say so. */
    @Test
    void everyRuleIsRegistered() {
        assertThat(Explained.all(Explained.class))
                .extracting(rule -> rule.getClass().getName())
                .containsExactlyInAnyOrderElementsOf(PRODUCT.get(Explained.class).getAllSubclasses().stream()
                        .filter(type -> !type.isInterface())
                        .map(JavaClass::getName)
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"software.amazon.., aws", "io.fabric8.., kube", "picocli.., cli"})
    void aClientLibraryStaysInItsPackage(String library, String home) {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(home))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(PRODUCT);
    }

    private static boolean isData(JavaClass type) {
        return type.isRecord() || type.isEnum() || type.isInterface();
    }

    private static JavaClasses importProduct() {
        // The rules go by name, so reading the libraries' own classes would only take time.
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        return new ClassFileImporter()
                .withImportOption(ArchitectureTest::isProduct)
                .importPackages("dev.upshift");
    }

    private static boolean isProduct(Location location) {
        Matcher file = Pattern.compile(".*/(dev/upshift/[^$]+?)(\\$.*)?\\.class")
                .matcher(location.asURI().toString());
        return !file.matches() || Files.exists(Path.of("src/main/java", file.group(1) + ".java"));
    }

    private static String[] packages(String... names) {
        return packages(List.of(names));
    }

    private static String[] packages(List<String> names) {
        return names.stream().map(name -> "dev.upshift." + name + "..").toArray(String[]::new);
    }
}
