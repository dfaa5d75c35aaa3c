#!/bin/sh
# Runs `knowhow hook HOST`, and exits with 0 whatever happens: another code could block the user's message.
# In the plugin, this file is beside the program. `knowhow setup` copies it, with notes of where the program and Node are.
here=${0%/*}

case $XDG_CACHE_HOME in
/*) cache=$XDG_CACHE_HOME/knowhow ;;
*) [ -d "$HOME/Library/Caches" ] && cache=$HOME/Library/Caches/knowhow || cache=$HOME/.cache/knowhow ;;
esac

note() {
  line=
  [ -r "$1" ] && IFS= read -r line <"$1"
}

fail() {
  echo "knowhow: $2" >&2
  umask 077
  mkdir -p "$cache/logs" && echo "$(date -u +%Y-%m-%dT%H:%M:%SZ) $1: $2" >>"$cache/logs/hook.log"
  # For the editor's status bar.
  [ "$1" = copilot ] && mkdir -p "$cache/failures" && printf %s "$2" >"$cache/failures/unknown"
  exit 0
}

note "$here/program-$1.txt"
program=${line:-$here}
if [ ! -f "$program/cli.js" ]; then
  # An update puts the extension in a new folder beside the old one.
  for updated in "${program%/knowhow.knowhow-*}"/knowhow.knowhow-*/dist; do
    [ -f "$updated/cli.js" ] && program=$updated
  done
fi
# Knowhow has been removed.
[ -f "$program/cli.js" ] || exit 0

# The PATH comes last, since a project may put too old a Node on it.
note "$cache/editor/node.txt"
editor_node=$line
note "$here/node.txt"
for node in "$KNOWHOW_NODE" "$line" "$editor_node" "$(command -v node)"; do
  if [ -x "$node" ]; then
    ELECTRON_RUN_AS_NODE=1 "$node" "$program/cli.js" hook "$@" || fail "$1" "$node exited with $?. It must be Node 20 or later."
    exit 0
  fi
done

fail "$1" "No Node was found. Put Node 20 or later on the PATH, or open VS Code with Knowhow once."
