package dev.freshet;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.freshet.app.Freshet;
import dev.freshet.cli.Main;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final List<String> ORDER =
      List.of(
          "lock",
          "definition",
          "registry",
          "access",
          "engine",
          "store",
          "source",
          "cluster",
          "strategy",
          "view",
          "search",
          "project",
          "run",
          "schedule",
          "app",
          "http",
          "cli");

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .importUrl(Main.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void everyPackageHasItsPlaceInTheOrder() {
    classes()
        .that()
        .resideOutsideOfPackage("dev.freshet")
        .should()
        .resideInAnyPackage(packages(ORDER))
        .check(PRODUCT);
  }

  @Test
  void aPackageUsesOnlyThoseBeforeIt() {
    for (int i = 0; i < ORDER.size(); i++) {
      noClasses()
          .that()
          .resideInAPackage(i == 0 ? "dev.freshet" : "dev.freshet." + ORDER.get(i - 1) + "..")
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(ORDER.subList(i, ORDER.size())))
          .allowEmptyShould(true)
          .check(PRODUCT);
    }
  }

  // The registry and the store's catalog are SQLite databases of Freshet's own, as is the demo's
  // source.
  @ParameterizedTest
  @CsvSource({
    "org.postgresql, source..postgres",
    "org.mariadb, source..mysql source..mariadb",
    "com.microsoft.sqlserver, source..sqlserver",
    "oracle, source..oracle",
    "org.sqlite, source..sqlite registry store app.demo",
    "org.duckdb, engine",
    "org.apache.iceberg, store http.iceberg",
    "io.javalin, http",
    "org.eclipse.jetty, http",
    "org.apache.lucene, search",
    "jakarta.mail, schedule",
    "picocli, cli"
  })
  void aDriverOrLibraryIsKnownOnlyToItsOwnPackage(String library, String owners) {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(List.of(owners.split(" "))))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library + "..")
        .check(PRODUCT);
  }

  @Test
  void theServerReachesAHomeOnlyThroughUseCases() {
    noClasses()
        .that()
        .resideInAPackage("dev.freshet.http..")
        .should()
        .callMethod(Freshet.class, "definitions")
        .orShould()
        .callMethod(Freshet.class, "registry")
        .orShould()
        .callMethod(Freshet.class, "store")
        .orShould()
        .callMethod(Freshet.class, "source", String.class)
        .check(PRODUCT);
  }

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "dev.freshet." + name + "..").toArray(String[]::new);
  }
}
