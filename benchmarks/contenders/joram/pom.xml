<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.fjm2</groupId>
    <artifactId>fjm2-race-contenders</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>fjm2-race-joram</artifactId>
  <description>JORAM in the races.</description>

  <dependencies>
    <dependency>
      <groupId>io.fjm2</groupId>
      <artifactId>fjm2-race-javax</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.joram</groupId>
      <artifactId>joram-client-jms</artifactId>
      <version>5.10.0</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.joram</groupId>
      <artifactId>joram-mom-core</artifactId>
      <version>5.10.0</version>
    </dependency>
  </dependencies>
</project>
