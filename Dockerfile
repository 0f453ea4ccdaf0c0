# One image with the four services and the `iod` command.

ARG BUILD_IMAGE=rust:1.100-slim-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim
# `source` compiles the checkout; `prebuilt` takes bin/ of the release archive.
ARG BINARIES=source

# ONBUILD, so that the classic builder too runs only the stage that was chosen.
FROM ${BUILD_IMAGE} AS source
ONBUILD RUN apt-get update \
    && apt-get install -y --no-install-recommends libnetcdf-dev make pkg-config
ONBUILD COPY . /src
ONBUILD RUN cd /src \
    && cargo build --release --locked --workspace --bins \
    && mkdir /out \
    && find target/release -maxdepth 1 -type f -executable -exec install -s {} /out \; \
    && rm -r target

FROM ${RUNTIME_IMAGE} AS prebuilt
ONBUILD COPY bin/ /out/

FROM ${BINARIES} AS binaries

FROM ${RUNTIME_IMAGE}
# A new volume takes its owner from the folder that it is first mounted on.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates libnetcdf19 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home iod \
    && install -d -o iod -g iod /downloads /secrets/owner /secrets/ingest /secrets/predictor \
        /secrets/trainer /secrets/gateway
COPY deploy/generate-secrets deploy/check-health /usr/local/bin/
COPY --from=binaries /out/ /usr/local/bin/
USER 10001:10001
ENV IOD_LOG_FORMAT=json IOD_LISTEN=0.0.0.0:8080 IOD_OPERATIONS_LISTEN=0.0.0.0:9090
CMD ["iod", "--help"]
