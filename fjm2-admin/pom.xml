<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.fjm2</groupId>
    <artifactId>fjm2-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>fjm2-admin</artifactId>
  <description>fjm2-admin.war: the directory of gateways, and their console.</description>
</project>
