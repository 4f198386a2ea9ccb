# docker compose -f deploy/compose.yaml up --build
# docs/deployment.md describes the variables.
name: pricebuster

x-hardened: &hardened
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  # Longer than the longest deadline, so that open searches finish.
  stop_grace_period: 70s
  ulimits:
    nofile: 16384

x-health: &health
  interval: 3s
  timeout: 5s
  retries: 5

x-service: &service
  <<: *hardened
  image: pricebuster
  pull_policy: never
  environment:
    PRICEBUSTER_BROKERS: tcp://broker:5555
    PRICEBUSTER_KEYS: /keys
    DEMO_SHOP: http://demo-shop:8090
    # A browser reaches the demo's shops through nginx.
    DEMO_LINKS: &demo-links ${PRICEBUSTER_URL:-http://${PRICEBUSTER_LISTEN:-127.0.0.1:8080}}/demo-shop
  depends_on:
    keygen: { condition: service_completed_successfully }
  healthcheck:
    <<: *health
    test: [CMD, pricebuster, probe, "http://127.0.0.1:9100/healthz"]

x-config: &config ${PRICEBUSTER_DIR:-./demo}:/etc/pricebuster:ro

# Each role gets only its own keys and secrets. The raw format keeps a `$` in a secret as it is.
x-worker: &worker
  <<: *service
  volumes: [*config, "worker-keys:/keys:ro", "worker-state:/var/lib/pricebuster"]
  env_file: [{ path: "${PRICEBUSTER_SECRETS:-/dev/null}", format: raw }]

services:
  keygen:
    <<: *hardened
    build: { context: .., dockerfile: deploy/Dockerfile, target: pricebuster, args: [PB_WARNINGS_AS_ERRORS] }
    image: pricebuster
    entrypoint: share-keys /keys /roles
    restart: "no"
    volumes:
      - keys:/keys
      - broker-keys:/roles/broker
      - frontend-keys:/roles/frontend
      - worker-keys:/roles/worker

  broker:
    <<: *service
    command: broker --listen tcp://0.0.0.0:5555 --admin-listen 0.0.0.0:9100
    volumes: [*config, "broker-keys:/keys:ro", "broker-state:/var/lib/pricebuster"]

  frontend:
    <<: *service
    command: frontend --listen 0.0.0.0:8080 --admin-listen 0.0.0.0:9100
    volumes: &frontend-volumes
      - *config
      - frontend-keys:/keys:ro
      - store:/var/lib/pricebuster
      - postgres-socket:/run/postgresql
    env_file: &frontend-secrets [{ path: "${PRICEBUSTER_FRONTEND_SECRETS:-/dev/null}", format: raw }]
    # Compose stops in the reverse order, so open searches keep their broker and workers.
    depends_on: [broker, worker]
    healthcheck:
      <<: *health
      test: [CMD, pricebuster, probe, "http://127.0.0.1:8080/readyz"]

  # It searches as a front end does, and shares the store of watches with the front ends.
  watcher:
    <<: *service
    command: watcher --may-idle --admin-listen 0.0.0.0:9100
    volumes: *frontend-volumes
    env_file: *frontend-secrets
    depends_on: [broker, worker]

  # For a [store] with url = "postgresql:///pricebuster": --profile postgres up
  # It has no network and needs no password. Only the front ends and the watcher are given its socket.
  postgres:
    <<: *hardened
    profiles: [postgres]
    build: { context: .., dockerfile: deploy/Dockerfile, target: postgres }
    image: pricebuster-postgres
    pull_policy: never
    network_mode: none
    volumes: ["postgres:/var/lib/pricebuster", "postgres-socket:/run/postgresql"]
    healthcheck:
      <<: *health
      start_period: 1m
      test: [CMD, pg_isready, --quiet]

  worker:
    <<: *worker
    command: worker --admin-listen 0.0.0.0:9100

  # More slots for one retailer: --profile solo up --scale solo-worker=4
  solo-worker:
    <<: *worker
    profiles: [solo]
    command: worker --retailer ${SOLO_RETAILER:-fir} --admin-listen 0.0.0.0:9100

  demo-shop:
    <<: *hardened
    image: pricebuster
    pull_policy: never
    command: [demo-shop, /usr/share/pricebuster/demo-shops, --listen, "0.0.0.0:8090", --links, *demo-links]
    depends_on:
      keygen: { condition: service_completed_successfully }
    healthcheck:
      <<: *health
      test: [CMD, pricebuster, probe, "http://127.0.0.1:8090/robots.txt"]

  nginx:
    <<: *hardened
    build: { context: .., dockerfile: deploy/Dockerfile, target: proxy }
    ports: ["${PRICEBUSTER_LISTEN:-127.0.0.1:8080}:8080"]
    depends_on: [frontend]
    healthcheck:
      <<: *health
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/8080"]

volumes:
  keys:
  broker-keys:
  frontend-keys:
  worker-keys:
  broker-state:
  worker-state:
  store:
  postgres:
  postgres-socket:
