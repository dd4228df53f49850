# Build from the repository's root: docker build -f docker/Dockerfile -t jounce .
# --target client makes an image of the `jounce` command, and --target package -o . the daemon's .deb.
ARG BASE=debian:12-slim

FROM ${BASE} AS build
ARG DEBIAN_FRONTEND=noninteractive
WORKDIR /src
COPY packages/build.txt packages/deb.txt packages/web.txt packages/
RUN apt-get update \
 && grep -hv '^#' packages/*.txt | xargs apt-get install -y --no-install-recommends ca-certificates
COPY clients/web/package.json clients/web/package-lock.json clients/web/
RUN npm --prefix clients/web ci --ignore-scripts
COPY . .
# The image is the package's files and dependencies. Its scripts are not run, as they would make a key.
RUN npm --prefix clients/web run build \
 && cmake -B build -G Ninja -DJOUNCE_REQUIRE_VIEWER=ON \
 && cmake --build build --target jounced \
 && cpack --config build/CPackConfig.cmake -B build/package -D 'CPACK_COMPONENTS_ALL=server;settings' \
 && dpkg-deb --extract build/package/jounce_*.deb /unpacked \
 && dpkg-deb --field build/package/jounce_*.deb Depends >/depends.txt

FROM scratch AS package
COPY --from=build /src/build/package/*.deb /

FROM ${BASE} AS client
ARG DEBIAN_FRONTEND=noninteractive
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates python3-venv \
 && rm -rf /var/lib/apt/lists/*
COPY clients/python /src
RUN python3 -m venv /opt/jounce && /opt/jounce/bin/pip install --no-cache-dir '/src[net]' \
 && install -d -o 10001 -g 10001 /etc/jounce
USER 10001:10001
ENTRYPOINT ["/opt/jounce/bin/jounce"]

FROM ${BASE} AS server
ARG DEBIAN_FRONTEND=noninteractive
COPY --from=build /depends.txt /tmp/
# A new volume takes the owner of the folder that it covers.
RUN apt-get update \
 && apt-get satisfy -y --no-install-recommends "$(cat /tmp/depends.txt)" \
 && apt-get clean && rm -rf /var/lib/apt/lists/* /tmp/depends.txt \
 && install -d -o 10001 -g 10001 /etc/jounce /var/cache/jounce /var/lib/jounce
COPY --from=build /unpacked/usr /usr
# NVIDIA's Vulkan driver loads libEGL, which finds NVIDIA's part by this file. GKE does not mount one.
COPY docker/10_nvidia.json /usr/share/glvnd/egl_vendor.d/
LABEL org.opencontainers.image.title=jounce \
      org.opencontainers.image.description="Headless GPU physics server for multiplayer games" \
      org.opencontainers.image.licenses=MIT
# NVIDIA's runtime mounts its Vulkan driver only with the graphics capability. GKE has no such
# runtime, and only mounts the driver at /usr/local/nvidia. Drivers keep their compiled shaders under
# XDG_CACHE_HOME.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib64 \
    XDG_CACHE_HOME=/var/cache/jounce \
    JOUNCE_WORLD=/usr/share/jounce/worlds/demo.yaml \
    JOUNCE_STATE_DIR=/var/lib/jounce \
    JOUNCE_LISTEN=0.0.0.0:7400 \
    JOUNCE_HTTP=0.0.0.0:7401 \
    JOUNCE_WEB=0.0.0.0:7402
# Nothing else is written, so the root filesystem can be read-only.
VOLUME /var/cache/jounce /var/lib/jounce
USER 10001:10001
EXPOSE 7400 7400/udp 7401 7402
# On lavapipe the first start compiles the kernels.
HEALTHCHECK --interval=10s --timeout=5s --start-period=120s CMD ["jounced", "--probe"]
ENTRYPOINT ["jounced"]
