<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.fjm2</groupId>
    <artifactId>fjm2-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>fjm2-benchmarks</artifactId>
  <packaging>pom</packaging>
  <description>Benchmarks and the test network.</description>

  <modules>
    <module>harness</module>
    <module>contenders</module>
    <module>jmh</module>
    <module>system-tests</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <build>
    <pluginManagement>
      <plugins>
        <!-- A module that names this plugin gets target/classpath.txt, to start its JVMs with. -->
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <executions>
            <execution>
              <id>class-path</id>
              <phase>compile</phase>
              <goals>
                <goal>build-classpath</goal>
              </goals>
              <configuration>
                <includeScope>runtime</includeScope>
                <outputFile>${project.build.directory}/classpath.txt</outputFile>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
