package dev.upshift;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import dev.upshift.app.CapacityProber;
import dev.upshift.app.UnlockService;
import dev.upshift.app.rehearsal.SimulatedOperator;
import dev.upshift.catalog.Explained;
import dev.upshift.run.lock.ClusterLock;
import dev.upshift.run.lock.NoteCopier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
            "fix",
            "report",
            "app",
            "cli");

    private static final String[] DECISIONS = packages("model", "catalog", "policy", "check", "plan");
    private static final String[] ADAPTERS = packages("aws", "kube", "helm", "terraform", "sandbox");

    private static final String HANDLERS = "dev.upshift.run.step..";
    private static final int MOST_FILES = 30;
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

    /** A name in a stack trace, a review or a search then means one class. */
    @Test
    void noTwoClassesShareAName() throws IOException {
        assertThat(sources()
                        .map(file -> file.getFileName().toString())
                        .filter(name -> !name.equals("package-info.java")))
                .doesNotHaveDuplicates();
    }

    @Test
    void aFolderCanBeTakenInAtAGlance() throws IOException {
        assertThat(sources().collect(Collectors.groupingBy(Path::getParent, Collectors.counting())))
                .allSatisfy((folder, files) ->
                        assertThat(files).as("the files in %s", folder).isLessThanOrEqualTo(MOST_FILES));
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

    /** Outside a run, only {@code unlock} and {@code capacity probe} change a cluster, and a rehearsal its sandbox. */
    @Test
    void onlyHandlersAndTheLockCallAWriter() throws ClassNotFoundException {
        DescribedPredicate<JavaClass> writer =
                resideInAPackage("dev.upshift.port").and(simpleName("Writer"));
        noClasses()
                .that()
                .resideOutsideOfPackages(ADAPTERS)
                .and()
                .resideOutsideOfPackage(HANDLERS)
                .and()
                .doNotBelongToAnyOf(
                        ClusterLock.class,
                        NoteCopier.class,
                        Class.forName("dev.upshift.run.Session"),
                        UnlockService.class,
                        CapacityProber.class,
                        SimulatedOperator.class)
                .should()
                .accessTargetWhere(describe(
                        "the method is declared by a Writer",
                        access -> access.getTarget()
                                .resolveMember()
                                .filter(member -> writer.test(member.getOwner()))
                                .isPresent()))
                .check(PRODUCT);
    }

    /** The ledger lends the writers for one change, just after it has renewed the lock. */
    @Test
    void noHandlerKeepsAWriter() {
        DescribedPredicate<JavaClass> writer =
                resideInAPackage("dev.upshift.port").and(simpleName("Writer").or(simpleName("Ports")));
        noFields()
                .that()
                .areDeclaredInClassesThat()
                .resideInAPackage(HANDLERS)
                .should()
                .haveRawType(writer)
                .check(PRODUCT);
        noMethods()
                .that()
                .areDeclaredInClassesThat()
                .resideInAPackage(HANDLERS)
                .should()
                .haveRawReturnType(writer)
                .check(PRODUCT);
    }

    /** One adapter implements both sides of a port, so a cast would succeed. ArchUnit does not see casts. */
    @Test
    void noHandlerCastsAReaderToItsWriter() throws IOException {
        Pattern cast = Pattern.compile("\\(%1$s\\)|instanceof\\s+%1$s\\b".formatted("(Ports|\\w+Port\\.Writer)"));
        try (Stream<Path> files = Files.walk(Path.of("src/main/java/dev/upshift/run/step"))) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file).content().doesNotContainPattern(cast));
        }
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
                        .filter(type -> !type.getModifiers().contains(JavaModifier.ABSTRACT))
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

    /** Those of the product and of its tests. */
    private static Stream<Path> sources() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src"))) {
            return files.filter(file -> file.toString().endsWith(".java")).toList().stream();
        }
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
