<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.fjm2</groupId>
    <artifactId>fjm2-benchmarks</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>fjm2-race-contenders</artifactId>
  <packaging>pom</packaging>
  <description>One module, and so one class path, for each system that races.</description>

  <modules>
    <module>activemq</module>
    <module>aeron</module>
    <module>artemis</module>
    <module>fjm2</module>
    <module>javax</module>
    <module>jgroups</module>
    <module>joram</module>
    <module>openmq</module>
    <module>sim</module>
  </modules>

  <dependencies>
    <dependency>
      <groupId>io.fjm2</groupId>
      <artifactId>fjm2-race-harness</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
