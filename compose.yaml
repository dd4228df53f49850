# `docker compose up` serves the demo world on the CPU. docs/run-a-server/deploy.md explains the profiles.
name: jounce

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-server-image: &server-image
  image: jounce:0.1.0
  pull_policy: never

x-daemon: &daemon
  <<: [*confined, *server-image]
  depends_on:
    key: {condition: service_completed_successfully}
  env_file:
    - {path: jounce.env, required: false}
  environment: &settings
    JOUNCE_KEY_FILE: /etc/jounce/jounce.key
  volumes:
    - key:/etc/jounce:ro
    - state:/var/lib/jounce
    - shaders:/var/cache/jounce
  networks:
    default: {aliases: [jounce]}
  ports:
    - ${BIND:-127.0.0.1}:7400:7400
    - ${BIND:-127.0.0.1}:7400:7400/udp
    - 127.0.0.1:7401:7401
    - ${BIND:-127.0.0.1}:7402:7402
  init: true
  restart: unless-stopped
  # JOUNCE_DRAIN, and then time for the last checkpoint.
  stop_grace_period: 90s
  logging: {driver: local}

x-client: &client
  <<: *confined
  build:
    context: .
    dockerfile: docker/Dockerfile
    target: client
    args: [BASE]
  environment: *settings
  volumes: ["key:/etc/jounce:ro"]
  tmpfs: [/tmp]

services:
  # Every daemon waits for this, so the image is built here, once.
  key:
    <<: [*confined, *server-image]
    build:
      context: .
      dockerfile: docker/Dockerfile
      target: server
      args: [BASE]
    entrypoint: [jounce-keygen, /etc/jounce/jounce.key]
    volumes: ["key:/etc/jounce"]
    network_mode: none
    healthcheck: {disable: true}

  # One of these three runs. The empty profile is the one in force when none is named.
  jounce:
    <<: *daemon
    profiles: ["", cpu]

  jounce-nvidia:
    <<: *daemon
    profiles: [gpu]
    # The reservation alone brings the driver's libraries, but not the file that names them to Vulkan.
    runtime: nvidia
    environment: &gpu-settings
      <<: *settings
      JOUNCE_REQUIRE_GPU: "1"
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu, compute, utility, graphics]}

  jounce-mesa:
    <<: *daemon
    profiles: [gpu-mesa]
    environment: *gpu-settings
    devices: ["/dev/dri:/dev/dri"]
    group_add: ["${RENDER_GID:-10001}"]

  # The `jounce` command, with the key: docker compose run --rm cli token --role logic
  cli:
    <<: *client
    profiles: [cli]
    depends_on:
      key: {condition: service_completed_successfully}

  load:
    <<: *client
    profiles: [load]
    command: [load, "jounce:7400", --carrier, udp, --clients, "${CLIENTS:-50}", --seconds, "${DURATION:-30}"]
    depends_on:
      jounce: {condition: service_healthy, required: false}
      jounce-nvidia: {condition: service_healthy, required: false}
      jounce-mesa: {condition: service_healthy, required: false}

  prometheus:
    <<: *confined
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped

  # It has no accounts: whoever reaches it may look, and change nothing.
  grafana:
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    environment:
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/jounce.json
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
    volumes:
      - ./deploy/grafana/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./deploy/grafana/datasources:/etc/grafana/provisioning/datasources:ro
    ports: ["127.0.0.1:3000:3000"]
    depends_on: [prometheus]
    restart: unless-stopped

volumes:
  key:
  state:
  shaders:
  prometheus:
