# What the tests add to docker-compose.yml. Process 1 cannot be killed from inside its container.
services:
  postgres: { init: true }
  ingest: { init: true }
  predictor: { init: true }
  trainer: { init: true }
