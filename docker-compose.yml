# Medu for a team. docs/server.md says what to put in .env.

x-medu: &medu
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://medu:${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}@postgres/medu
    REDIS_URL: redis://redis/0
    MEDU_JSON_LOGS: "true"
    MEDU_PUBLIC_URL: ${MEDU_PUBLIC_URL:-http://localhost:8000}
  volumes:
    - data:/data

services:
  web:
    <<: *medu
    command: [medu, serve, --host, 0.0.0.0, --port, "8000", --no-workers]
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s

  worker:
    <<: *medu
    command: [medu, worker]
    depends_on:
      web: { condition: service_healthy } # It runs the migrations.
    healthcheck:
      test: [CMD, medu, worker, --check]
      interval: 30s
      start_period: 30s

  postgres:
    image: postgres:15
    restart: unless-stopped
    # Counting signs reads indexes alone only while the table is well vacuumed.
    command: [postgres, -c, shared_buffers=1GB, -c, autovacuum_vacuum_scale_factor=0.01]
    environment:
      POSTGRES_USER: medu
      POSTGRES_DB: medu
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, medu]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only wake-up calls, which the workers send again; the jobs are in PostgreSQL.
    command: [redis-server, --save, "", --appendonly, "no"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
