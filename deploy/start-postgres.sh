#!/bin/sh
# Runs PostgreSQL for the store of watches, and makes the database `pricebuster` at the first start.
# The user `pricebuster` is admitted on the Unix socket, and over the network only with $POSTGRES_PASSWORD.
set -eu
if [ ! -d "$PGDATA" ]; then
  # It gets its name only when it is complete, so an interrupted first start is simply repeated.
  rm -rf "$PGDATA.new"
  initdb --pgdata "$PGDATA.new" --encoding UTF8 --no-locale --auth-local peer --auth-host scram-sha-256 --no-instructions
  echo "host all all all scram-sha-256" >>"$PGDATA.new/pg_hba.conf"
  echo "CREATE DATABASE pricebuster" | postgres --single -D "$PGDATA.new" -c exit_on_error=on postgres >/dev/null
  mv "$PGDATA.new" "$PGDATA"
fi
# Kubernetes may open a volume to the pod's group, which PostgreSQL refuses.
chmod 700 "$PGDATA"
if [ -z "${POSTGRES_PASSWORD:-}" ]; then exec postgres -c listen_addresses=; fi
printf "ALTER ROLE pricebuster PASSWORD '%s'\n" "$(printf %s "$POSTGRES_PASSWORD" | sed "s/'/''/g")" |
  postgres --single -c exit_on_error=on -c log_min_error_statement=panic postgres >/dev/null
exec postgres -c listen_addresses='*'
