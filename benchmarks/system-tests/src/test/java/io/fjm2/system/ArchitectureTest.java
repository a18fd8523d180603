package io.fjm2.system;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Who may use whom. */
class ArchitectureTest {
  private static final String[] JDK = {"java..", "org.jspecify.."};

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
          .importPackages("io.fjm2");

  private static void mayUseOnly(String subject, String... others) {
    String[] allowed =
        Stream.of(JDK, others, new String[] {subject}).flatMap(Stream::of).toArray(String[]::new);
    classes()
        .that()
        .resideInAPackage(subject)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowed)
        .check(PRODUCT);
  }

  @Test
  void apiUsesOnlyTheJdk() {
    mayUseOnly("io.fjm2.api..", "javax.crypto..");
  }

  @Test
  void normIsUsableWithoutTheBus() {
    mayUseOnly("io.fjm2.norm..", "io.fjm2.api..", "io.netty..", "org.slf4j..", "javax.crypto..");
  }

  @Test
  void busKnowsNoJms() {
    mayUseOnly(
        "io.fjm2.bus..",
        "javax.management..",
        "io.fjm2.api..",
        "io.fjm2.norm..",
        "io.netty..",
        "org.slf4j..");
  }

  @Test
  void providerStaysAboveTheBus() {
    noClasses()
        .that()
        .resideInAnyPackage("io.fjm2", "io.fjm2.jms..", "io.fjm2.jndi..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.fjm2.norm..", "io.fjm2.bus.core..", "io.fjm2.bus.wire..", "io.netty..")
        .check(PRODUCT);
  }

  @Test
  void stateMachinesHaveNoSocketClockOrLog() {
    String[] core = {
      "io.fjm2.norm.wire",
      "io.fjm2.norm.fec",
      "io.fjm2.norm.sender",
      "io.fjm2.norm.receiver",
      "io.fjm2.bus.core",
      "io.fjm2.bus.wire"
    };
    noClasses()
        .that()
        .resideInAnyPackage(core)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.nio.channels..", "io.netty.channel..", "org.slf4j..")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .dependOnClassesThat()
        .areAssignableTo(Thread.class)
        .check(PRODUCT);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.fjm2.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void oneClassTouchesTheOptionalArtifact() {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.EpollSocket(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.netty.channel.epoll..", "io.netty.channel.unix..")
        .check(PRODUCT);
  }
}
