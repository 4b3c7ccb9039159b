# shellcheck shell=bash
# Starts, breaks and mends the nodes of dev/cluster. The first, lab, also runs the control plane and routes
# between the others, which are lab-2, lab-3 and so on. Node N has the addresses 10.88.(N-1).0/24.

FIRST_NODE=lab CONTROL_PLANE_IP=10.88.0.1

node_home() { if [[ $1 == "$FIRST_NODE" ]]; then echo "$RUN"; else echo "$RUN/nodes/$1"; fi; }
node_number() { if [[ $1 == "$FIRST_NODE" ]]; then echo 1; else echo "${1##*-}"; fi; }
node_pid() { cat "$(node_home "$1")/node.pid" 2>/dev/null; }
in_node() { nsenter -t "$(node_pid "$1")" -n -m -p -C -u "${@:2}"; }
in_network_of() { nsenter -t "$(node_pid "$1")" -n "${@:2}"; }

node_runs() {
  [[ $(readlink "/proc/$(node_pid "$1")/ns/net" 2>/dev/null) == "$(cat "$(node_home "$1")/node.netns" 2>/dev/null || echo none)" ]]
}

other_nodes() { [[ ! -d $RUN/nodes ]] || ls "$RUN/nodes"; }

running_nodes() {
  local name
  for name in "$FIRST_NODE" $(other_nodes); do
    if node_runs "$name"; then echo "$name"; fi
  done
}

await() {
  local deadline=$((SECONDS + 120))
  until "${@:2}" &>/dev/null; do
    ((SECONDS < deadline)) || die "$1 did not come up; see the directories named log in $RUN"
    sleep 0.3
  done
}

# With cgroup v1, a child of each of the caller's cgroups, so that the pods stay under the caller's limits.
# With v2, a cgroup that has processes can pass no controller on, so the node's is at the top of the tree.
node_cgroups() {
  local controller path
  if [[ -f /sys/fs/cgroup/cgroup.controllers ]]; then
    sed -E 's/\w+/+&/g' /sys/fs/cgroup/cgroup.controllers >/sys/fs/cgroup/cgroup.subtree_control ||
      die "cannot enable the controllers of /sys/fs/cgroup; in a container, first move its processes into a child cgroup"
    echo "/sys/fs/cgroup/flink-$1"
    return
  fi
  while IFS=: read -r _ controller path; do
    controller=${controller#name=}
    [[ -n $controller ]] || controller=$([[ -d /sys/fs/cgroup/unified ]] && echo unified || echo .)
    echo "/sys/fs/cgroup/$controller${path%/}/flink-$1"
  done </proc/self/cgroup
}

# Starts the node's first process in namespaces of its own, with whatever files it had before.
power_on() {
  local name=$1 home group file
  home=$(node_home "$name")
  mkdir -p "$home/log"
  node_cgroups "$name" >"$home/cgroups"
  (
    while read -r group; do
      mkdir -p "$group"
      [[ $group != */cpuset/* ]] || for file in cpus mems; do cat "$group/../cpuset.$file" >"$group/cpuset.$file"; done
      echo $BASHPID >"$group/cgroup.procs"
    done <"$home/cgroups"
    exec setsid unshare --net --mount --pid --uts --ipc --cgroup --fork --mount-proc \
      "$ROOT/dev/lab/node" "$name" "$(node_number "$name")" "$home"
  ) </dev/null &>"$home/log/node.log" &
  # The child of unshare, and not one of the commands that set up the cgroups.
  await "the node $name" pgrep -P $! -f dev/lab/node
  pgrep -P $! -f dev/lab/node >"$home/node.pid"
  readlink "/proc/$(node_pid "$name")/ns/net" >"$home/node.netns"
  if [[ -f /sys/fs/cgroup/cgroup.controllers ]]; then
    mkdir -p "$(<"$home/cgroups")/init"
    echo $! >"$(<"$home/cgroups")/init/cgroup.procs"
  fi
  # Until the node has its own /run, the socket there may be that of the machine's containerd.
  await "containerd on $name" pgrep -P "$(node_pid "$name")" -x containerd
  await "containerd on $name" in_node "$name" ctr version
}

end_processes() {
  if node_runs "$1"; then
    kill -9 "$(node_pid "$1")" # the end of PID 1 ends every process and mount of the node
    while node_runs "$1"; do sleep 0.1; done
  fi
  local group
  while read -r group; do
    while grep -qs 'populated 1' "$group/cgroup.events"; do sleep 0.1; done
    find "$group" -depth -type d -exec rmdir {} + 2>/dev/null || true
  done <"$(node_home "$1")/cgroups"
}

await_ready() { await "the kubelet of $1" kubectl wait --for=condition=Ready "node/$1" --timeout=1s; }

# join NAME [PATTERN]: gives a node the first one's images, or those that match, and then its network, so
# that no pod arrives before its image.
join() {
  local name=$1 subnet images
  subnet=10.88.$(($(node_number "$name") - 1))
  power_on "$name"
  mapfile -t images < <(comm -23 <(named_images "$FIRST_NODE") <(named_images "$name") | cut -d ' ' -f 1 |
    grep -E -e /pause: -e "${2:-}")
  ((${#images[@]} == 0)) ||
    in_node "$FIRST_NODE" ctr -n k8s.io images export - "${images[@]}" | in_node "$name" ctr -n k8s.io images import - >/dev/null
  in_network_of "$FIRST_NODE" ip link add "$name" up type veth peer name uplink netns "$(node_pid "$name")"
  in_network_of "$FIRST_NODE" ip route add "$subnet.0/24" via "$subnet.1" dev "$name" onlink
  await_ready "$name"
}

named_images() { in_node "$1" ctr -n k8s.io images list | awk 'NR > 1 && $1 !~ /^sha256:/ {print $1, $3}' | sort; }

add_node() {
  local number=2
  while [[ -d $(node_home "$FIRST_NODE-$number") ]]; do ((++number)); done
  join "$FIRST_NODE-$number" "${1:-}"
  echo "$FIRST_NODE-$number"
}

# The cable goes first: a machine without power closes no connection.
power_off() {
  if node_runs "$1"; then in_network_of "$FIRST_NODE" ip link delete "$1"; fi
  end_processes "$1"
}

signal_kubelet() { kill "-$2" "$(pgrep -P "$(node_pid "$1")" -x kubelet)"; }

# Packets are dropped without an answer, as on a broken network. The name server counts as a pod.
cut_off() {
  local name=$1 from=$2 chain peer link
  for chain in PREROUTING POSTROUTING; do
    peer=--source link=--in-interface
    [[ $chain == PREROUTING ]] || peer=--destination link=--out-interface
    local rule=(in_network_of "$name" iptables --table mangle --append "$chain" "$link" uplink)
    local dns=(--protocol udp --match multiport --ports 53)
    case $from in
      control-plane)
        "${rule[@]}" "${dns[@]}" --jump ACCEPT
        "${rule[@]}" "$peer" "$CONTROL_PLANE_IP" --jump DROP
        ;;
      nodes)
        "${rule[@]}" "${dns[@]}" --jump DROP
        "${rule[@]}" ! "$peer" "$CONTROL_PLANE_IP" --jump DROP
        ;;
      all) "${rule[@]}" --jump DROP ;;
    esac
  done
}

reconnect() {
  in_network_of "$1" iptables --table mangle --flush PREROUTING
  in_network_of "$1" iptables --table mangle --flush POSTROUTING
}

heal() {
  node_runs "$1" || join "$1"
  reconnect "$1"
  signal_kubelet "$1" CONT
  await_ready "$1"
}

node() {
  require_cluster
  local command=${1:-} name=${2:-}
  if [[ $command == add && $# -le 2 ]]; then
    add_node "${2:-}"
    return
  fi
  [[ $command =~ ^(off|remove|hang|heal)$ && $# == 2 || $command == cut && $# == 3 && $3 =~ ^(control-plane|nodes|all)$ ]] || usage
  [[ $name =~ ^$FIRST_NODE(-[0-9]+)?$ && -d $(node_home "$name") ]] ||
    die "no node $name; the nodes are: $FIRST_NODE $(other_nodes | xargs)"
  [[ $name != "$FIRST_NODE" || $command =~ hang|heal ]] ||
    die "$FIRST_NODE runs the control plane; take another node, from dev/cluster node add"
  [[ ! $command =~ hang|cut ]] || node_runs "$name" || die "$name is off; start it with dev/cluster node heal $name"
  case $command in
    off) power_off "$name" ;;
    remove)
      power_off "$name"
      kubectl delete node "$name" --ignore-not-found >/dev/null
      rm -rf "$(node_home "$name")"
      ;;
    hang) signal_kubelet "$name" STOP ;;
    cut) reconnect "$name" && cut_off "$name" "$3" ;;
    heal) heal "$name" ;;
  esac
}
