#!/bin/sh
# Records a home and a backup of it for ReleasedHomeTest, as NAME.tar.gz beside this script.
#
#   record.sh LAUNCHER NAME
#
# LAUNCHER is the `freshet` of the release. Needs psql, python3, curl and GNU tar. PGHOST, PGPORT,
# PGUSER and PGDATABASE must name a superuser and an empty database of a disposable server.
set -eu

launcher=$(readlink -f -- "$1")
inputs=$(dirname -- "$(readlink -f -- "$0")")
output=$inputs/$2.tar.gz
directory=/tmp/freshet-release
server_pid=

mkdir "$directory"
trap '[ -z "$server_pid" ] || kill "$server_pid"; rm -rf "$directory"' EXIT
cd "$directory"

run_freshet() { "$launcher" --home "$directory/home" "$@"; }
run_psql() { psql --quiet --set ON_ERROR_STOP=1 "$@"; }
run_sqlite() {
  python3 -c 'import sqlite3, sys; sqlite3.connect("shop.db").executescript(sys.stdin.read())'
}
call_server() {
  path=$1
  shift
  curl --silent --show-error --fail-with-body --header "Authorization: Bearer $admin_token" \
    "$server_url/$path" "$@"
}
upload_file() {
  call_server api/v1/uploads --form "file=@$1" |
    python3 -c 'import json, sys; print(json.load(sys.stdin)["id"])'
}

run_psql --file "$inputs/postgres.sql" --command \
  "create role release_reader login password 'release-password' in role pg_read_all_data, pg_monitor"
run_sqlite <"$inputs/sqlite.sql"

cat >urls.yaml <<EOF
connections:
  pg_url: {url: unused.db, password: "postgresql://$PGHOST:$PGPORT/$PGDATABASE"}
  lite_url: {url: unused.db, password: "jdbc:sqlite:$directory/shop.db"}
EOF
run_freshet apply urls.yaml
mkdir home/demo
printf 'level,total\ninfo,7\n' >home/demo/first.csv
cp "$inputs/definitions.yaml" .
run_freshet apply definitions.yaml
run_freshet pause sales/hourly
run_freshet update sales purged
run_freshet update study

run_psql --file "$inputs/postgres-changes.sql"
run_sqlite <"$inputs/sqlite-changes.sql"
printf 'level,total\nerror,2\n' >home/demo/second.csv
run_freshet update sales purged
run_freshet update study
run_freshet show sales.payments >/dev/null # Stores a profile.

printf 'city\nPune\n' >deleted.csv
run_freshet load deleted.csv --as files.deleted

run_freshet user add admin --role admin
printf 'analyst-password' | run_freshet user add analyst --role viewer --password-stdin
run_freshet grant analyst read sales
run_freshet token create analyst --label notebook >analyst.token
admin_token=$(run_freshet token create admin)

"$launcher" --home "$directory/home" serve --port 0 >server.log 2>&1 &
server_pid=$!
until server_url=$(grep -Eom1 'http://127.0.0.1:[0-9]+' server.log); do
  kill -0 "$server_pid"
  sleep 1
done

printf 'month,total\n1,10\n' >january.csv
printf 'month,total\n2,20\n' >february.csv
call_server api/v1/load --json "{\"upload\": \"$(upload_file january.csv)\", \"as\": \"files.budget\"}"
call_server api/v1/load --json \
  "{\"upload\": \"$(upload_file february.csv)\", \"as\": \"files.budget\", \"append\": true}"
call_server api/v1/datasets/files.budget --request PATCH --json '{"keep_versions": "5200w"}'
call_server charts --data 'project=study&name=Cities&dataset=study.customers&kind=bar&x=city'

# Enough versions for the oldest to be archived.
for value in $(seq 3 42); do
  echo "update counter set value = $value" | run_sqlite
  call_server api/v1/runs --json '{"targets": ["sales.counter"], "wait": true}' >/dev/null
done
kill "$server_pid"
wait "$server_pid"
server_pid=

run_freshet backup backup.zip
tar --create --owner 0 --group 0 --numeric-owner --sort name home backup.zip analyst.token |
  gzip -9 >"$output"
