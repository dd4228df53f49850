# Build from the repository's root: docker build -f docker/Dockerfile -t jounce .
# Add --target client for an image that has the `jounce` command instead.
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY packages packages
RUN apt-get update \
 && grep -v '^#' packages/build.txt | xargs apt-get install -y --no-install-recommends
COPY CMakeLists.txt ./
COPY cmake cmake
COPY proto proto
COPY shaders shaders
COPY gpu gpu
COPY server server
RUN cmake -S . -B build -G Ninja && cmake --build build --target jounced && strip build/jounced
# The libraries' packages are named differently on each base, so ask which ones the program links.
RUN ldd build/jounced | awk '$2 == "=>" { sub(".*/", "*/", $3); print $3 }' | xargs dpkg -S \
  | cut -d: -f1 | cat - packages/run.txt | grep -v '^#' | sort -u >/run-packages.txt

FROM ${BASE} AS client
RUN apt-get update \
 && apt-get install -y --no-install-recommends python3-venv \
 && rm -rf /var/lib/apt/lists/*
COPY clients/python /src
RUN python3 -m venv /opt/jounce && /opt/jounce/bin/pip install --no-cache-dir '/src[net]'
USER 10001:10001
ENTRYPOINT ["/opt/jounce/bin/jounce"]

FROM ${BASE} AS server
COPY --from=build /run-packages.txt /tmp/
RUN apt-get update \
 && xargs -a /tmp/run-packages.txt apt-get install -y --no-install-recommends curl \
 && rm -rf /var/lib/apt/lists/* /tmp/run-packages.txt
COPY --from=build /src/build/jounced /usr/local/bin/
COPY server/worlds /usr/local/share/jounce/worlds
COPY LICENSE /usr/local/share/doc/jounce/
# NVIDIA's runtime mounts its Vulkan driver only with the graphics capability. Drivers keep their
# compiled shaders under XDG_CACHE_HOME.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics \
    XDG_CACHE_HOME=/tmp \
    JOUNCE_LISTEN=0.0.0.0:7400 \
    JOUNCE_HTTP=0.0.0.0:7401
USER 10001:10001
EXPOSE 7400 7400/udp 7401
HEALTHCHECK --interval=10s --start-period=30s \
  CMD curl -fsS --noproxy '*' "http://127.0.0.1:${JOUNCE_HTTP##*:}/healthz"
ENTRYPOINT ["jounced"]
CMD ["/usr/local/share/jounce/worlds/demo.yaml"]
