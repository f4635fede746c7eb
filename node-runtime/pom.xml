<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.fleetbridge</groupId>
    <artifactId>fleetbridge</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>fleetbridge-node-runtime</artifactId>
  <description>What both nodes need: the link, TLS identity, the audit log and config loading.</description>

  <dependencies>
    <dependency>
      <groupId>dev.fleetbridge</groupId>
      <artifactId>fleetbridge-protocol</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>
</project>
