#!/usr/bin/env bash
# Runs a command with CHARTSIGHT_POSTGRES naming a new PostgreSQL on this machine, which goes when the command ends. The server also
# takes TLS, signed by the authority in CHARTSIGHT_AUTHORITY, and has a user `reader` with the password `p@ss/word`.
set -euo pipefail

programs=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
folder=$(mktemp -d)
port=$(python3 -c 'import socket; own = socket.socket(); own.bind(("127.0.0.1", 0)); print(own.getsockname()[1])')
# It refuses to run as root.
owner() { (cd "$folder" && if [ "$(id -u)" = 0 ]; then runuser -u postgres -- "$@"; else "$@"; fi); }
[ "$(id -u)" != 0 ] || chown postgres "$folder"
trap 'owner "$programs/pg_ctl" -D data -m immediate stop >/dev/null; rm -rf "$folder"' EXIT

owner "$programs/initdb" -D data -U postgres -A trust -E UTF8 --no-locale -N >/dev/null
certify() { owner openssl req -x509 -newkey rsa:2048 -nodes -days 2 "$@" 2>/dev/null; }
certify -subj /CN=authority -keyout authority.key -out authority.crt
certify -subj /CN=localhost -keyout data/server.key -out data/server.crt -CA authority.crt -CAkey authority.key \
    -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE
owner sed -i '1i hostssl all reader 127.0.0.1/32 scram-sha-256\nhost all reader 127.0.0.1/32 reject' data/pg_hba.conf
# Its own zone is far from UTC, so that a query that went by it would show.
owner "$programs/pg_ctl" -D data -l log -w -o "-h 127.0.0.1 -p $port -k '' -c ssl=on -c timezone=Pacific/Auckland" start >/dev/null

export CHARTSIGHT_POSTGRES="postgres://postgres@localhost:$port/postgres" CHARTSIGHT_AUTHORITY="$folder/authority.crt"
"$programs/psql" -q "$CHARTSIGHT_POSTGRES" -c "CREATE ROLE reader LOGIN PASSWORD 'p@ss/word' IN ROLE pg_read_all_data"
"$@"
