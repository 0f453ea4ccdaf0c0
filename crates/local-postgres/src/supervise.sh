#!/bin/sh
# Keeps a Postgres cluster running until standard input closes, which it does
# however the parent ends, even by SIGKILL.
#
# Arguments: the folder of Postgres's programs, the cluster's folder, the
# socket's folder, a folder to delete afterwards (or nothing), server options.
# Standard output is the cluster's lock, so nothing else may inherit it.
bin=$1 data=$2 socket=$3 scratch=$4 options=$5

create() {
    # Renamed last, so that an interrupted initdb leaves no half-made cluster.
    rm -rf "$data.new" &&
        "$bin/initdb" --username iod --auth trust --encoding UTF8 --locale C \
            ${scratch:+--no-sync} "$data.new" &&
        mv "$data.new" "$data"
}

start() {
    # A server whose supervisor was killed is taken over.
    "$bin/pg_isready" --quiet --host "$socket" --username iod --dbname postgres ||
        "$bin/pg_ctl" start --silent --timeout 600 --pgdata "$data" \
            --options "-c listen_addresses= -k $socket $options"
}

supervise() {
    { [ -d "$data" ] || create; } && start || return
    read -r _
    "$bin/pg_ctl" stop --silent --mode fast --pgdata "$data"
    rmdir "$socket"
    [ -z "$scratch" ] || rm -rf "$scratch"
}

(supervise) >&2
