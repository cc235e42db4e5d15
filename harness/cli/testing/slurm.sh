#!/usr/bin/env bash
# Runs a command beside a Slurm cluster of one node, with its files in this folder: slurm.sh COMMAND...
#
# It has its own network, which is only loopback, and its processes end with the command.
set -euo pipefail

if (($$ != 1)); then
  as_root=()
  ((EUID == 0)) || as_root=(--map-root-user)
  exec unshare "${as_root[@]}" --net --uts --pid --mount-proc --kill-child "$0" "$@"
fi

PATH=$PATH:/usr/sbin
hostname localhost
ip link set lo up
# glibc resolves no IPv4 name while 127.0.0.1 is the only address.
ip address add 127.0.0.2/8 dev lo

state=$(mktemp -d "$PWD/slurm.XXXXXX")
export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=test Nodes=ALL Default=YES
END

mungekey --create --keyfile="$state/munge.key"
munged --force --key-file="$state/munge.key" --socket="$state/munge.socket" \
  --pid-file="$state/munge.pid" --log-file="$state/munge.log" --seed-file="$state/munge.seed"
slurmctld -D -c &>"$state/slurmctld.log" &
slurmd -D &>"$state/slurmd.log" &

for _ in {1..60}; do
  if [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; then
    "$@"
    exit
  fi
  sleep 1
done
tail "$state"/*.log >&2
exit 99
