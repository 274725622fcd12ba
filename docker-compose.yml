# Needs POSTGRES_PASSWORD and GAINTREE_API_KEYS, from the environment or a .env file.
# Other settings come from there too, except the database's URL and the heartbeat file.
# More workers: docker compose up --detach --scale worker=4

x-environment: &environment
  GAINTREE_DATABASE_URL: postgresql://gaintree@db:5432/gaintree
  # Outside the URL, a password needs no escaping.
  PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD to a password of your choice}
  GAINTREE_LOG_LEVEL: ${GAINTREE_LOG_LEVEL:-}
  GAINTREE_LOG_FORMAT: ${GAINTREE_LOG_FORMAT:-}
  GAINTREE_WEB_PROCESSES: ${GAINTREE_WEB_PROCESSES:-}
  GAINTREE_THREADS: ${GAINTREE_THREADS:-}
  GAINTREE_WEB_MEMORY_BYTES: ${GAINTREE_WEB_MEMORY_BYTES:-}
  GAINTREE_TREE_CACHE_BYTES: ${GAINTREE_TREE_CACHE_BYTES:-}
  GAINTREE_MAX_BODY_BYTES: ${GAINTREE_MAX_BODY_BYTES:-}
  GAINTREE_MAX_COLUMNS: ${GAINTREE_MAX_COLUMNS:-}
  GAINTREE_MAX_CLASSES: ${GAINTREE_MAX_CLASSES:-}
  GAINTREE_MAX_CELL_BYTES: ${GAINTREE_MAX_CELL_BYTES:-}
  GAINTREE_MAX_CELLS: ${GAINTREE_MAX_CELLS:-}
  GAINTREE_MAX_EXPERIMENT_RUNS: ${GAINTREE_MAX_EXPERIMENT_RUNS:-}
  GAINTREE_MAX_QUEUED_RUNS: ${GAINTREE_MAX_QUEUED_RUNS:-}
  GAINTREE_BUILD_THREADS: ${GAINTREE_BUILD_THREADS:-}
  GAINTREE_RUN_SECONDS: ${GAINTREE_RUN_SECONDS:-}
  GAINTREE_RUN_MEMORY_BYTES: ${GAINTREE_RUN_MEMORY_BYTES:-}
  GAINTREE_RUN_ATTEMPTS: ${GAINTREE_RUN_ATTEMPTS:-}
  GAINTREE_TAKEOVER_SECONDS: ${GAINTREE_TAKEOVER_SECONDS:-}

x-gaintree: &gaintree
  build: .
  init: true
  restart: unless-stopped
  depends_on:
    db:
      condition: service_healthy

services:
  db:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: gaintree
      POSTGRES_DB: gaintree
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD to a password of your choice}
    command: ["postgres", "-c", "max_connections=300"]
    volumes:
      - data:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image's first start runs a temporary server on its socket alone.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "gaintree"]
      interval: 5s
      retries: 12

  api:
    <<: *gaintree
    command: ["gaintree", "serve", "--host", "0.0.0.0", "--port", "${GAINTREE_PORT:-8000}", "--workers", "0"]
    environment:
      <<: *environment
      GAINTREE_API_KEYS: ${GAINTREE_API_KEYS:?set GAINTREE_API_KEYS to one or more keys of your choice}
      GAINTREE_READ_KEYS: ${GAINTREE_READ_KEYS:-}
      GAINTREE_PREDICT_KEYS: ${GAINTREE_PREDICT_KEYS:-}
    ports:
      - "${GAINTREE_PORT:-8000}:${GAINTREE_PORT:-8000}"
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen('http://127.0.0.1:${GAINTREE_PORT:-8000}/readyz')
      interval: 10s
      start_period: 120s

  worker:
    <<: *gaintree
    command: ["gaintree", "worker", "--workers", "1"]
    environment:
      <<: *environment
      GAINTREE_HEARTBEAT_FILE: heartbeat
    deploy:
      replicas: 2
    healthcheck:
      test: ["CMD-SHELL", "find heartbeat -mmin -1 | grep -q ."]
      interval: 10s
      start_period: 120s

volumes:
  data:
