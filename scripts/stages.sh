# shellcheck shell=bash
# What .ci/run and scripts/check-release share.

times=()

# stage NAME COMMAND... runs the command, and notes how long it took.
stage() {
    local began=$SECONDS
    printf '\n==== %s\n' "$1"
    "${@:2}"
    times+=("$(printf '%5d s  %s' $((SECONDS - began)) "$1")")
    echo "${times[-1]}"
}

print_times() {
    printf '\n'
    printf '%s\n' "${times[@]}"
    printf '%5d s  in all\n' "$SECONDS"
}

# install_missing COMMAND:PACKAGE... installs Debian's package for each command that is not there.
install_missing() {
    local missing=() sudo=
    for need in "$@"; do
        command -v "${need%:*}" >/dev/null || missing+=("${need#*:}")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || sudo=sudo
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" fonts-dejavu-core
}
