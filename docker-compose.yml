# PostgreSQL for structdb, reachable from this machine only. See docs/postgresql.md.
name: structdb

services:
  postgres:
    image: postgres:15
    command: -c shared_buffers=512MB -c max_wal_size=4GB
    environment:
      POSTGRES_PASSWORD: ${STRUCTDB_PASSWORD:?put a password in .env, as docs/postgresql.md shows}
      READER_PASSWORD: ${STRUCTDB_READER_PASSWORD:?put a password in .env, as docs/postgresql.md shows}
    ports:
      - 127.0.0.1:${STRUCTDB_PORT:-5432}:5432
    volumes:
      - data:/var/lib/postgresql/data
    configs:
      - source: roles
        target: /docker-entrypoint-initdb.d/roles.sql
    healthcheck:
      # Over TCP, which the server does not open until the roles are made.
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s
      retries: 30
    shm_size: 1g
    restart: unless-stopped

volumes:
  data:

configs:
  roles:
    # Runs once, on an empty volume. It leaves the superuser without a password, and so without a way in by TCP.
    content: |
      \getenv owner_password POSTGRES_PASSWORD
      \getenv reader_password READER_PASSWORD
      CREATE ROLE structdb LOGIN PASSWORD :'owner_password';
      CREATE ROLE reader LOGIN PASSWORD :'reader_password';
      CREATE DATABASE structdb OWNER structdb;
      REVOKE ALL ON DATABASE structdb, postgres FROM PUBLIC;
      GRANT CONNECT ON DATABASE structdb TO reader;
      \connect structdb
      ALTER DEFAULT PRIVILEGES FOR ROLE structdb GRANT SELECT ON TABLES TO reader;
      ALTER ROLE postgres PASSWORD NULL;
