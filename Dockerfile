# `make image` builds both. The install steps are scripts, so that the tests can run them with no container.
ARG BASE=docker.io/library/python:3.11-slim-bookworm

FROM ${BASE} AS build
COPY . /source
RUN /source/image/install-retinue /opt/retinue

# For a hospital with no GPU. With one, the chart runs NVIDIA's own image.
FROM ${BASE} AS retinue-triton-cpu
COPY image/install-triton-cpu /source/image/
RUN /source/image/install-triton-cpu /opt/triton
ENV PATH=/opt/triton/bin:$PATH LD_LIBRARY_PATH=/usr/local/lib
USER 10001:10001

FROM ${BASE} AS retinue
COPY --from=build /opt/retinue /opt/retinue
ENV PATH=/opt/retinue/bin:$PATH HOME=/tmp
USER 10001:10001
CMD ["retinue", "--help"]
