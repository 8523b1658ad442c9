#!/bin/sh
# A one-node Slurm on loopback, for test/slow/slurm.slow.ts. All that it writes stays in FOLDER.
# Needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
#
#   scripts/slurm-local.sh start FOLDER && export SLURM_CONF=FOLDER/slurm.conf
#   scripts/slurm-local.sh stop FOLDER
set -eu

usage() {
  echo "usage: $0 start|stop FOLDER (an absolute path, with no spaces)" >&2
  exit 2
}
[ $# -eq 2 ] || usage
folder=$2
case $folder in *[!A-Za-z0-9/._-]* | [!/]*) usage ;; esac
export SLURM_CONF="$folder/slurm.conf"
port=${SLURM_LOCAL_PORT:-16817}

# Tries a command ten times a second, for up to 30 s.
await() {
  for _ in $(seq 300); do
    "$@" && return
    sleep 0.1
  done
  return 1
}
node_is_idle() { [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]; }
queue_is_empty() { [ -z "$(squeue --noheader 2>/dev/null)" ]; }
has_ended() { ! grep -qsa "$1" "/proc/$2/cmdline"; }

start() {
  mkdir -p "$folder/state" "$folder/spool"
  # munged refuses a socket that not every user can reach.
  chmod 755 "$folder"
  mungekey --create --force --keyfile "$folder/munge.key"
  cat >"$SLURM_CONF" <<EOF
ClusterName=local
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
SlurmctldLogFile=$folder/slurmctld.log
SlurmdLogFile=$folder/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=4096
PartitionName=local Nodes=node Default=YES State=UP
EOF
  munged --socket "$folder/munge.socket" --key-file "$folder/munge.key" --pid-file "$folder/munged.pid" \
    --log-file "$folder/munged.log" --seed-file "$folder/munged.seed"
  slurmctld
  slurmd -N node
  await node_is_idle && return
  echo "Slurm did not start. Its logs are in $folder." >&2
  return 1
}

stop() {
  if [ -s "$folder/slurmctld.pid" ]; then
    scancel --partition=local && await queue_is_empty || true
  fi
  for daemon in slurmd slurmctld munged; do
    [ -s "$folder/$daemon.pid" ] || continue
    pid=$(cat "$folder/$daemon.pid")
    has_ended "$daemon" "$pid" || kill "$pid"
    await has_ended "$daemon" "$pid"
  done
}

case $1 in
start)
  trap '[ $? -eq 0 ] || stop' EXIT
  start
  ;;
stop) stop ;;
*) usage ;;
esac
