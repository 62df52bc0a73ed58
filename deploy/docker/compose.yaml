# The indexer on PostgreSQL. Set the three required variables in the shell or in a .env beside this file, then:
#   docker compose up --build --detach
# More download workers: docker compose up --detach --scale worker=3
name: arcv

x-arcv: &arcv
  build: {context: ../.., dockerfile: deploy/docker/Dockerfile}
  restart: unless-stopped

x-database: &database
  ARCV_DB: postgres://arcv@postgres/arcv?sslmode=disable
  PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}

services:
  indexer:
    <<: *arcv
    environment:
      <<: *database
      ARCV_NETWORK: ${ARCV_NETWORK-arc}
      ARCV_RPC: ${ARCV_RPC:-}
      ARCV_GATEWAY: ${ARCV_GATEWAY:-}
      ARCV_REGISTRY: ${ARCV_REGISTRY:?give the registry's address}
      ARCV_API_TOKEN: ${ARCV_API_TOKEN:?choose a token for the API and dashboard}
    ports: ["127.0.0.1:8080:8080"]
    depends_on:
      postgres: {condition: service_healthy}

  # It exits and is restarted until the indexer has created the ledger.
  worker:
    <<: *arcv
    command: work
    environment:
      <<: *database
      ARCV_GATEWAY: ${ARCV_GATEWAY:-}
    deploy: {replicas: 0}
    depends_on: [indexer]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: arcv
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: ["ledger:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the image first runs a temporary server on its socket alone.
      test: pg_isready --host 127.0.0.1 --username arcv
      interval: 2s
      retries: 30

volumes:
  ledger:
