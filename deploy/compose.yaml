# Doorsill and Postgres behind TLS, on a Temporal cluster or Temporal Cloud. See docs/deploy.md.
name: doorsill

x-doorsill: &doorsill
  build: ..
  env_file: .env
  environment:
    DATABASE_URL: postgres://doorsill:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env, in letters and digits}@postgres/doorsill
    DOORSILL_PUBLIC_URL: https://${DOORSILL_DOMAIN:?Set DOORSILL_DOMAIN in .env}
    DOORSILL_ADMIN_TOKEN: ${DOORSILL_ADMIN_TOKEN:?Set DOORSILL_ADMIN_TOKEN in .env}
    TEMPORAL_ADDRESS: ${TEMPORAL_ADDRESS:?Set TEMPORAL_ADDRESS in .env}
  init: true
  read_only: true
  cap_drop: [ALL]
  stop_grace_period: 30s
  restart: unless-stopped
  depends_on:
    migrate: { condition: service_completed_successfully }

services:
  serve:
    <<: *doorsill
    command: [serve]
    deploy: { replicas: 2 }

  worker:
    <<: *doorsill
    command: [worker]
    deploy: { replicas: 2 }

  migrate:
    <<: *doorsill
    command: [migrate]
    restart: 'no'
    healthcheck: { disable: true }
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: doorsill
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, doorsill]
      interval: 5s
    restart: unless-stopped

  caddy:
    image: caddy:2
    environment:
      DOORSILL_DOMAIN: ${DOORSILL_DOMAIN}
    ports: ['80:80', '443:443']
    volumes: ['./Caddyfile:/etc/caddy/Caddyfile:ro', 'caddy:/data']
    depends_on: [serve]
    restart: unless-stopped

volumes:
  postgres:
  caddy:
