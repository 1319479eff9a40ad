#!/usr/bin/env bash
# Installs an app on a simulated iPhone, and checks that the game draws, pauses and comes back.
set -euo pipefail
app=$1
identifier=$(/usr/libexec/PlistBuddy -c 'Print :CFBundleIdentifier' "$app/Info.plist")
phone=$(xcrun simctl list devices available --json |
    jq -r '[.devices[][] | select(.name | startswith("iPhone"))] | last | .udid')
mkdir -p dist

await_log() {
    for _ in {1..60}; do
        xcrun simctl spawn "$phone" log show --last 10m --predicate 'process == "Shunt"' >dist/ios.log
        grep -q "info: $1" dist/ios.log && return
        sleep 2
    done
    echo "the game never logged: $1" >&2
    return 1
}
# Prints the process's number, whether it is new or already running.
launch() {
    xcrun simctl launch "$phone" "$identifier"
}

xcrun simctl bootstatus "$phone" -b
xcrun simctl install "$phone" "$app"
process=$(launch)
await_log "drawing frames"
xcrun simctl launch "$phone" com.apple.Preferences
await_log "paused"
sleep 3
launch
await_log "resumed"
sleep 5
xcrun simctl io "$phone" screenshot dist/ios.png
[[ $(launch) == "$process" ]]
