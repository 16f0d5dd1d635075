#!/usr/bin/env bash
# Runs the service and command-line tests against a throwaway PostgreSQL server, reached by a private socket.
set -euo pipefail
cd "$(dirname "$0")/.."

bin=$(find /usr/lib/postgresql/*/bin -name initdb -printf '%h\n' 2>/dev/null | sort -V | tail -n 1 || true)
bin=${bin:-$(pg_config --bindir)}

folder=$(mktemp -d)
as_owner=()
if [ "$(id -u)" = 0 ]; then
  # PostgreSQL refuses to run as root.
  chown postgres "$folder"
  as_owner=(runuser -u postgres --)
fi
server() { (cd "$folder" && "${as_owner[@]}" "$bin/$1" -D "$folder/data" "${@:2}" >/dev/null); }
trap 'server pg_ctl stop -m immediate; rm -rf "$folder"' EXIT

server initdb -U postgres -A trust -E UTF8 --locale C.UTF-8 --no-sync
# A zone other than UTC shows up any time that is written without one.
server pg_ctl start -w -l "$folder/log" -o "-k $folder -c listen_addresses='' -c timezone=Asia/Tokyo"

TEST_DATABASE_URL="postgresql://postgres@localhost/postgres?host=$folder" \
  npx vitest run --project services --project cli "$@"
