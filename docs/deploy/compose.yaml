# Put POSTGRES_PASSWORD (letters and digits) and DAKA_BASE_URL into .env beside this file, and run docker compose up.
# The link that sets up the first administrator is in docker compose logs daka.
name: daka

services:
  daka:
    build:
      context: ../..
      dockerfile: docs/deploy/Dockerfile
    environment:
      DAKA_DB: postgres://daka:${POSTGRES_PASSWORD:?}@postgres/daka
      DAKA_REDIS: redis://valkey:6379
      DAKA_BASE_URL: ${DAKA_BASE_URL:-}
      DAKA_BACKUPS: /data/backups
      DAKA_TRUSTED_PROXIES: 172.29.0.1 # a proxy on the host arrives from the network's gateway
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/data"]
    depends_on:
      postgres: { condition: service_healthy }
    stop_grace_period: 45s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: daka
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U daka
      interval: 2s
    restart: unless-stopped

  valkey:
    image: valkey/valkey:8
    command: ["valkey-server", "--save", "", "--maxmemory-policy", "noeviction"]
    restart: unless-stopped

networks:
  default:
    ipam:
      config: [{ subnet: 172.29.0.0/24, gateway: 172.29.0.1 }]

volumes:
  data:
  postgres:
