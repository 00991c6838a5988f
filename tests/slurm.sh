#!/usr/bin/env bash
# Usage: slurm.sh SEMIGRAPH EXPERIMENT
# Starts a throwaway one-node Slurm on the loopback address, runs the experiment in four shards of
# which one is cancelled, and compares the results with a local run's. Then it does so again with
# options that concern only one of the two jobs.
set -euo pipefail
semigraph=$(realpath "$1")
experiment=$2
PATH=$PATH:/usr/sbin
hash munged slurmctld slurmd sbatch || { echo "Install Debian's slurm-wlm and munge first." >&2; exit 2; }

cluster=$(mktemp -d)
trap 'jobs -p | xargs -r kill; wait; rm -rf "$cluster"' EXIT
chmod 755 "$cluster"
export SLURM_CONF=$cluster/slurm.conf
cat > "$SLURM_CONF" <<CONF
ClusterName=semigraph
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$cluster/munge.socket
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=localhost Default=YES
CONF

mungekey --create --keyfile "$cluster/munge.key"
munged --foreground --force --socket "$cluster/munge.socket" --key-file "$cluster/munge.key" \
    --pid-file "$cluster/munged.pid" --seed-file "$cluster/munged.seed" 2> "$cluster/munged.log" &

# Waits up to $1 seconds for the rest of the arguments to succeed.
await() {
    local deadline=$((SECONDS + $1))
    shift
    until "$@"; do
        ((SECONDS < deadline)) || { tail -n 20 "$cluster"/*.log >&2; echo "Gave up waiting for: $*" >&2; exit 1; }
        sleep 1
    done
}
node_is_idle() { [[ $(sinfo --noheader --format=%t 2> /dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

await 10 test -S "$cluster/munge.socket"
slurmctld -D > "$cluster/slurmctld.log" 2>&1 &
slurmd -D -N localhost > "$cluster/slurmd.log" 2>&1 &
await 60 node_is_idle

"$semigraph" run "$experiment" --out "$cluster/on slurm" --slurm 4 --sbatch "--time=60"
scancel "$(squeue --noheader --format=%F | sort -n | head -n 1)_4"
await 3600 queue_is_empty
grep -H "to compute" "$cluster/on slurm"/store/slurm-*.out | sed 's|.*/||'

"$semigraph" run "$experiment" --out "$cluster/local" > /dev/null 2>&1
diff --recursive --exclude=store "$cluster/on slurm" "$cluster/local"

"$semigraph" run "$experiment" --out "$cluster/waited" --slurm 4 --sbatch "--array=1-4%2 --quiet --wait"
diff --recursive --exclude=store "$cluster/waited" "$cluster/local"
echo "The results from Slurm equal the local ones."
