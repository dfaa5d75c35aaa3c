#!/bin/sh
# Runs `knowhow hook HOST ...`, and exits with 0 whatever happens: another code could block the user's message.
# In the plugin, this file is beside the program. `knowhow setup` copies it, with notes of where the program and Node are.
# An agent may run it several times for one message, so it starts no process but Node unless that fails.
host=$1

# Sets $path to $1, with slashes if it is a Windows path, as under Git Bash.
spell() {
  path=$1
  case $path in [A-Za-z]:[\\/]* | \\\\*) ;; *) return 0 ;; esac
  while [ "${path#*\\}" != "$path" ]; do path=${path%%\\*}/${path#*\\}; done
}

# Sets $path to what the note $1 says, or to nothing.
read_note() {
  path=
  [ -r "$1" ] && IFS= read -r path <"$1"
  spell "$path"
}

# Fails unless $1 is absolute. A relative path would point into the workspace, which must not choose what runs.
absolute() {
  spell "$1"
  case $windows:$path in yes:[A-Za-z]:/* | yes:/* | :/*) ;; *) return 1 ;; esac
}

# Sets $cache to the folder that the program uses, or to nothing.
find_cache() {
  cache=
  if absolute "$XDG_CACHE_HOME"; then
    cache=$path/knowhow
  elif [ -n "$windows" ] && absolute "$LOCALAPPDATA"; then
    cache=$path/knowhow
  elif absolute "$HOME"; then
    cache=$path/.cache/knowhow
    [ -d "$path/Library/Caches" ] && cache=$path/Library/Caches/knowhow
  fi
}

# Whether the version $1, such as 0.10.0-universal, is later than $2. Only their numbers count.
is_later() {
  left=$1. right=$2.
  for _ in major minor patch; do
    mine=0${left%%[!0-9]*} theirs=0${right%%[!0-9]*}
    [ "$mine" -gt "$theirs" ] && return 0
    [ "$mine" -lt "$theirs" ] && return 1
    left=${left#*.} right=${right#*.}
  done
  return 1
}

# Sets $program to the folder of cli.js, and fails if there is none.
find_program() {
  read_note "$here/program-$host.txt"
  program=${path:-$here}
  [ -f "$program/cli.js" ] && return
  # An update puts the extension in a new folder beside the old one.
  latest=
  for folder in "${program%/knowhow.knowhow-*}"/knowhow.knowhow-*; do
    version=${folder##*/knowhow.knowhow-}
    if [ -f "$folder/dist/cli.js" ] && is_later "$version" "$latest"; then
      program=$folder/dist latest=$version
    fi
  done
  [ -n "$latest" ]
}

is_program() {
  [ -f "$path" ] && [ -x "$path" ]
}

# Sets $path to Node, and fails if there is none. The PATH comes last, since a project may put too old a Node on it.
find_node() {
  absolute "$KNOWHOW_NODE" && is_program && return
  read_note "$here/node.txt" && is_program && return
  [ -n "$cache" ] && read_note "$cache/editor/node.txt" && is_program && return
  folders=$PATH:
  while [ -n "$folders" ]; do
    absolute "${folders%%:*}" && path=$path/node && is_program && return
    folders=${folders#*:}
  done
  return 1
}

# Few agents show what a hook says, so the cause also goes to the log, and to a record for the editor's status bar.
fail() {
  printf 'knowhow: %s\n' "$1" >&2
  umask 077
  if [ -n "$cache" ] && command -p mkdir -p "$cache/logs" "$cache/failures"; then
    printf '%s %s: %s\n' "$(command -p date -u +%Y-%m-%dT%H:%M:%SZ)" "$host" "$1" >>"$cache/logs/hook.log"
    printf %s "$1" >"$cache/failures/launcher-$host"
  fi
  exit 0
}

windows=
# shellcheck disable=SC3028 # Git's sh is Bash, which sets OSTYPE.
case $OSTYPE:$OS in msys* | cygwin* | *:Windows_NT) windows=yes ;; esac
spell "$0"
here=${path%/*}

# Without a program, Knowhow has been removed.
find_program || exit 0
find_cache
find_node || fail "No Node was found. Put Node 20 or later on the PATH, or open VS Code with Knowhow once."
ELECTRON_RUN_AS_NODE=1 "$path" "$program/cli.js" hook "$@" || fail "$path exited with $?. It must be Node 20 or later."
