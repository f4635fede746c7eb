# UNTESTED: this file has not been built. docs/install.md says what a container changes.
FROM maven:3-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q -pl cli -am -Dmaven.test.skip package \
 && mkdir /opt/fleetbridge \
 && tar -xzf cli/target/distribution/archives/fleetbridge-*-linux-*.tar.gz \
      -C /opt/fleetbridge --strip-components=1

FROM debian:stable-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends bubblewrap ca-certificates fontconfig fonts-dejavu-core git \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home fleetbridge \
 && install -d -o fleetbridge -m 700 /state
COPY --from=build /opt/fleetbridge /opt/fleetbridge
ENV PATH=/opt/fleetbridge/bin:$PATH FLEETBRIDGE_HOME=/state
RUN fleetbridge cache
USER fleetbridge
WORKDIR /home/fleetbridge
VOLUME /state
EXPOSE 8791 8792
ENTRYPOINT ["fleetbridge"]
CMD ["up", "--no-local"]
