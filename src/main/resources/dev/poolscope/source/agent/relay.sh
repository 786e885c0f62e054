# Loads the agent into process $1 through the folder /tmp/$2, then joins it to the standard streams. See Relay.java.
pid=$1 name=$2 request=$3
here=/tmp/$name there=/proc/$pid/root/tmp/$name
unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS LD_PRELOAD
set -f
umask 077
line_end='
'

# Prints the lines of file $2 that start with one of the remaining words, or all of them, each after the word $1.
show() {
  key=$1 file=$2
  shift 2
  [ -r "$file" ] || return
  while read -r line; do
    for start in "${@:-}"; do
      case $line in "$start"*) printf '%s %s\n' "$key" "$line" ;; esac
    done
  done <"$file"
}

# A limit may be on any group above ours, and a container may see its own group as the root.
show_memory() {
  group=${2%/}
  while :; do
    show limit "$1$group/$3" && show usage "$1$group/$4" && show cache "$1$group/memory.stat" "$5 "
    [ -n "$group" ] || break
    group=${group%/*}
  done
}

[ -r /proc/self/cgroup ] && while IFS=: read -r _ controllers path; do
  case ,$controllers, in
    ,,) show_memory /sys/fs/cgroup "$path" memory.max memory.current inactive_file ;;
    *,memory,*) show_memory /sys/fs/cgroup/memory "$path" memory.limit_in_bytes memory.usage_in_bytes total_inactive_file ;;
  esac
done </proc/self/cgroup
show meminfo /proc/meminfo MemAvailable:
show stat "/proc/$pid/stat"
show status "/proc/$pid/status" Uid: Gid: NSpid:
show self "/proc/$$/status" Uid: Gid:
for tool in cat head mkdir mkfifo rm tr; do
  command -v $tool >/dev/null || echo "missing $tool"
done

IFS=$line_end
mapped=$(cat "/proc/$pid/maps" 2>/dev/null) || echo "hidden maps"
for line in $mapped; do
  case $line in
    */libj9vm*) printf 'maps %s\n' "$line" ;;
    */libjvm.so*) library=/${line#*/} ;;
  esac
done
# Of the options, which may hold passwords, only this one leaves.
for line in $({ tr '\0' '\n' <"/proc/$pid/environ"; } 2>/dev/null); do
  case $line in JAVA_TOOL_OPTIONS=* | JDK_JAVA_OPTIONS=*) options="$options ${line#*=}" ;; esac
done
unset IFS
for word in $options $({ tr '\0' ' ' <"/proc/$pid/cmdline"; } 2>/dev/null); do
  case $word in -XX:?DisableAttachMechanism) echo "cmdline $word" ;; esac
done

# Not /proc/PID/exe: under a launcher of its own, that would start the application a second time.
home=${library%/lib/*}
java=$home/bin/java
if [ -n "$library" ]; then
  printf 'maps %s\n' "$library"
  [ -x "$java" ] && printf 'java %s\n' "$java"
  show release "$home/release" JAVA_VERSION=
fi
echo end

# Nothing has been written or started so far. Poolscope now refuses by closing, or says what it will send.
read -r own_pid agent_size native_size || exit

# A JVM that was asked and has not answered may yet load from this path. The emptied folder then stays, so that no other
# user can take its name.
clean() {
  case $outcome in
    *asked | *asked"$line_end"silent)
      rm -f "$here/agent.jar" "$here/native.jar" "$there/agent.jar" "$there/requests" "$there/replies"
      ;;
    *) rm -rf "$here" "$there" ;;
  esac
}
outcome=
trap clean EXIT
trap exit HUP INT PIPE TERM

# Fails with the word $1 and what the remaining command said.
must() {
  step=$1
  shift
  said=$("$@" 2>&1) || { printf '%s\n' "$step $said" end; exit; }
}

# Poolscope sends nothing more until it is told to, so it does not matter if head reads ahead.
receive() {
  head -c "$2" >"$here/$1"
}

share() {
  mkdir "$there" && cat "$here/agent.jar" >"$there/agent.jar"
}

must unwritable mkdir "$here"
echo end
must unwritable receive agent.jar "$agent_size"
if [ "$native_size" != 0 ]; then
  echo end
  must unwritable receive native.jar "$native_size"
fi
# A service may have a /tmp of its own. A link that was planted there is not ours, and makes mkdir fail.
{ [ "$here" -ef "$there" ] && [ ! -L "$there" ]; } || must unwritable share
must unwritable mkfifo "$there/requests" "$there/replies"
echo end
read -r _ || exit

# While we hold both ends, opening a FIFO never waits.
exec 3<>"$there/requests" 4<>"$there/replies"
outcome=$("$java" -Dpoolscope.helper=true -Xmx16m -Xms2m -Xint -XX:+UseSerialGC -XX:-UsePerfData \
  "-Djna.tmpdir=$here" -Djna.nosys=true -Djna.platform.library.path= -cp "$here/agent.jar:$here/native.jar" \
  dev.poolscope.agent.attach.Attacher "$pid" "$own_pid" "$here/agent.jar=$request" 2>&1 </dev/null 3>&- 4>&-)
exec 5>"$there/requests" 6<"$there/replies" 3>&- 4>&-
clean
printf '%s\n' "$outcome" end

# The end of either stream ends both. We wait for our children, since Java as process 1 would leave them as zombies.
exec 7<&0
cat <&7 >&5 6<&- &
inward=$!
exec 5>&-
cat <&6 &
outward=$!
exec 6<&-
trap 'kill $inward $outward 2>/dev/null; wait' EXIT
wait $outward
outward=
