# The dashboard, three workers, Redis and Postgres, over the project in $PROJECT. See docs/workers.md.
name: alidade

x-alidade: &alidade
  build: .
  init: true
  volumes:
    - ${PROJECT:?Set PROJECT to the folder that holds your specs}:/opt/alidade/project:ro
  environment:
    PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a password for Postgres}
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  dashboard:
    <<: *alidade
    command: [serve, --host, 0.0.0.0, --port, "4180", --store, "postgres://alidade@postgres/alidade"]
    ports: ["127.0.0.1:4180:4180"]

  worker:
    <<: *alidade
    command: [worker, --queue, "redis://redis", --store, "postgres://alidade@postgres/alidade"]
    restart: unless-stopped
    stop_grace_period: 10m # Time to finish the trials in hand.
    deploy: { replicas: 3 }

  # docker compose run --rm run bench.yaml
  run:
    <<: *alidade
    profiles: [on-demand]
    entrypoint: [alidade, run, --queue, "redis://redis", --store, "postgres://alidade@postgres/alidade"]

  redis:
    image: redis:8
    healthcheck: { test: [CMD, redis-cli, ping], interval: 2s }

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: alidade
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password for Postgres}
    volumes: [store:/var/lib/postgresql/data]
    healthcheck: { test: [CMD, pg_isready, --host, 127.0.0.1, --username, alidade], interval: 2s, retries: 15 }

volumes:
  store:
