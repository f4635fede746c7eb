package dev.fleetbridge.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.fleetbridge");

  @Test
  void modules_depend_only_downwards_and_the_nodes_never_on_each_other() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("protocol")
        .definedBy("dev.fleetbridge.protocol..")
        .layer("policy")
        .definedBy("dev.fleetbridge.policy..")
        .layer("runtime")
        .definedBy("dev.fleetbridge.runtime..")
        .layer("device")
        .definedBy("dev.fleetbridge.device..")
        .layer("gateway")
        .definedBy("dev.fleetbridge.gateway..")
        .layer("cli")
        .definedBy("dev.fleetbridge.cli..")
        .whereLayer("protocol")
        .mayNotAccessAnyLayer()
        .whereLayer("policy")
        .mayOnlyAccessLayers("protocol")
        .whereLayer("runtime")
        .mayOnlyAccessLayers("protocol")
        .whereLayer("device")
        .mayOnlyAccessLayers("protocol", "policy", "runtime")
        .whereLayer("gateway")
        .mayOnlyAccessLayers("protocol", "policy", "runtime")
        .check(PRODUCT);
  }

  @Test
  void protocol_and_policy_use_no_actors_and_do_no_io() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.fleetbridge.protocol..", "dev.fleetbridge.policy..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.pekko..", "java.net..", "java.nio.channels..", "java.lang.foreign..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(Files.class, ProcessBuilder.class)
        .check(PRODUCT);
  }

  @Test
  void a_device_has_no_remoting() {
    noClasses()
        .that()
        .resideInAPackage("dev.fleetbridge.device..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.pekko.remote..", "org.apache.pekko.cluster..")
        .check(PRODUCT);
  }

  @Test
  void no_name_hides_what_its_class_does() {
    assertThat(PRODUCT)
        .extracting(JavaClass::getName)
        .isNotEmpty()
        .noneMatch(name -> name.matches(".*(Manager|Impl|Utils?|\\.util\\..*)"));
  }
}
