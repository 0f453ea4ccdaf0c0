# Postgres and the four services. Settings come from the environment or from .env; an entry
# without a value passes the setting on if it is set. See docs/operations.md.

x-logging: &logging
  driver: json-file
  options: { max-size: 10m, max-file: "5" }

x-log-settings: &log-settings
  IOD_LOG_FORMAT: ${IOD_LOG_FORMAT:-json}
  RUST_LOG:

x-data-settings: &data-settings
  # live, sample, or a path under /data, where ./data is mounted
  IOD_SOURCE: ${IOD_SOURCE:-live}
  IOD_LIVE:
  IOD_POLL_EVERY:
  IOD_FEEDS:
  IOD_MIRROR:
  IOD_FIRST_YEAR:
  IOD_NMME_MODELS:
  CDSAPI_KEY:
  HTTPS_PROXY:
  NO_PROXY:
  IOD_SST:
  IOD_SST_MASK:
  IOD_SST_CHECK:
  IOD_SST_CHECK_MASK:
  IOD_FIELD:
  IOD_SERIES:
  IOD_OBSERVED:
  IOD_EXTERNAL:
  IOD_RAIN:
  IOD_REGION:
  IOD_REGIONS:
  IOD_DATE_ORDER:
  IOD_TWO_DIGIT_YEARS_FROM:
  IOD_DECIMAL_MARK:
  # Downloads and unpacked files are too large for /tmp, which is in memory.
  TMPDIR: /downloads

x-forecast-settings: &forecast-settings
  IOD_PREDICTAND:
  IOD_METHOD:
  IOD_MEMBERS:
  IOD_SEED:
  IOD_YEARS:
  IOD_BASE:
  IOD_DETREND:
  IOD_THRESHOLD:
  IOD_FDR:
  IOD_NO_BACKFILL:

x-worker-settings: &worker-settings
  IOD_THREADS:
  IOD_LEASE:

x-program: &program
  image: ${IOD_IMAGE:-iod:local}
  read_only: true
  # libnetcdf can write only to a file.
  tmpfs: ["/tmp:size=128m,mode=1777"]
  mem_limit: ${IOD_MEMORY:-2g}
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: *logging

x-service: &service
  <<: *program
  restart: unless-stopped
  depends_on:
    migrate: { condition: service_completed_successfully }
  healthcheck:
    test: [CMD, check-health]
    interval: 10s
    timeout: 5s
    start_period: 30s

services:
  secrets:
    <<: *program
    build:
      context: .
      args:
        BUILD_IMAGE: ${IOD_BUILD_IMAGE:-rust:1.100-slim-bookworm}
        RUNTIME_IMAGE: ${IOD_RUNTIME_IMAGE:-debian:bookworm-slim}
        BINARIES: ${IOD_BINARIES:-source}
    command: [generate-secrets, /secrets]
    network_mode: none
    volumes:
      - owner-secret:/secrets/owner
      - ingest-secret:/secrets/ingest
      - predictor-secret:/secrets/predictor
      - trainer-secret:/secrets/trainer
      - gateway-secret:/secrets/gateway

  postgres:
    image: ${IOD_POSTGRES_IMAGE:-postgres:17-bookworm}
    command: [postgres, -c, max_connections=300, -c, tcp_keepalives_idle=60]
    restart: unless-stopped
    stop_grace_period: 1m
    shm_size: 256m
    mem_limit: ${IOD_POSTGRES_MEMORY:-2g}
    logging: *logging
    depends_on:
      secrets: { condition: service_completed_successfully }
    environment:
      POSTGRES_USER: iod
      POSTGRES_PASSWORD_FILE: /secrets/owner/password
    volumes:
      - database:/var/lib/postgresql/data
      - owner-secret:/secrets/owner:ro
    healthcheck:
      # Over TCP, which stays closed while the image first creates the database.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=iod]
      interval: 3s
      start_period: 5m

  # Also the place for operators' commands: docker compose run --rm migrate iod status
  migrate:
    <<: *program
    command: [iod, migrate, --passwords, /secrets]
    depends_on:
      postgres: { condition: service_healthy }
    environment:
      <<: [*log-settings, *data-settings, *forecast-settings, *worker-settings]
      DATABASE_URL: postgres://iod@postgres/iod
      PGPASSFILE: /secrets/owner/pgpass
    volumes:
      - owner-secret:/secrets/owner:ro
      - ingest-secret:/secrets/ingest:ro
      - predictor-secret:/secrets/predictor:ro
      - trainer-secret:/secrets/trainer:ro
      - gateway-secret:/secrets/gateway:ro
      - downloads:/downloads
      - ./data:/data:ro

  ingest:
    <<: *service
    command: [iod-ingest]
    environment:
      <<: [*log-settings, *data-settings]
      DATABASE_URL: postgres://iod_ingest@postgres/iod
      PGPASSFILE: /secrets/ingest/pgpass
      IOD_THREADS:
    volumes:
      - ingest-secret:/secrets/ingest:ro
      - downloads:/downloads
      - ./data:/data:ro

  predictor:
    <<: *service
    command: [iod-predictor]
    environment:
      <<: [*log-settings, *forecast-settings, *worker-settings]
      DATABASE_URL: postgres://iod_predictor@postgres/iod
      PGPASSFILE: /secrets/predictor/pgpass
    volumes:
      - predictor-secret:/secrets/predictor:ro

  trainer:
    <<: *service
    command: [iod-trainer]
    environment:
      <<: [*log-settings, *worker-settings]
      DATABASE_URL: postgres://iod_trainer@postgres/iod
      PGPASSFILE: /secrets/trainer/pgpass
    volumes:
      - trainer-secret:/secrets/trainer:ro

  gateway:
    <<: *service
    command: [iod-gateway]
    mem_limit: ${IOD_GATEWAY_MEMORY:-2g}
    environment:
      <<: *log-settings
      DATABASE_URL: postgres://iod_gateway@postgres/iod
      PGPASSFILE: /secrets/gateway/pgpass
      IOD_API_TOKEN:
      IOD_RATE_LIMIT:
      IOD_TRUSTED_PROXY:
      IOD_GRACE_DAYS:
      IOD_THREADS:
    ports:
      - ${IOD_PUBLISH:-127.0.0.1:8080}:8080
    volumes:
      - gateway-secret:/secrets/gateway:ro

volumes:
  database:
  downloads:
  owner-secret:
  ingest-secret:
  predictor-secret:
  trainer-secret:
  gateway-secret:
