# The image that `upshift fleet jobs` runs. kubectl is for the Jobs' waits, and helm for controller upgrades.
ARG KUBECTL_IMAGE=rancher/kubectl:v1.34.1
ARG HELM_IMAGE=alpine/helm:3.19.0

FROM ${KUBECTL_IMAGE} AS kubectl
FROM ${HELM_IMAGE} AS helm

FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY pom.xml LICENSE README.md CHANGELOG.md ./
COPY docs docs
COPY schemas schemas
COPY src/main src/main
RUN mvn --batch-mode -Dquick -Dmaven.test.skip=true package \
 && mkdir /opt/upshift \
 && tar -xzf target/upshift-*.tar.gz --strip-components=1 -C /opt/upshift

FROM eclipse-temurin:17-jre
COPY --from=kubectl /bin/kubectl /usr/local/bin/
COPY --from=helm /usr/bin/helm /usr/local/bin/
COPY --from=build /opt/upshift /opt/upshift
RUN ln -s /opt/upshift/bin/upshift /usr/local/bin/upshift
USER 65532
ENTRYPOINT ["upshift"]
