#!/usr/bin/env bash
# Archives the app unsigned, then lets App Store Connect sign it as it is uploaded, so that the
# runner needs no certificate. Takes ASC_KEY (the text of the .p8 file), ASC_KEY_ID and ASC_ISSUER_ID.
set -euo pipefail
build_number=$1
team=$(sed -n 's/^DEVELOPMENT_TEAM = //p' ios/xcode/App.xcconfig)
: "${team:?set apple.development-team in mobile.toml}" "${ASC_KEY_ID:?}" "${ASC_ISSUER_ID:?}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

xcodebuild archive -project ios/xcode/shunt.xcodeproj -scheme shunt_iOS -configuration release \
    -destination generic/platform=iOS -archivePath "$work/shunt.xcarchive" \
    CODE_SIGNING_ALLOWED=NO CURRENT_PROJECT_VERSION="$build_number"

printf '%s\n' "$ASC_KEY" >"$work/key.p8"
cp ios/xcode/TestFlight.plist "$work/options.plist"
plutil -insert teamID -string "$team" "$work/options.plist"
xcodebuild -exportArchive -archivePath "$work/shunt.xcarchive" -exportPath "$work/export" \
    -exportOptionsPlist "$work/options.plist" -allowProvisioningUpdates \
    -authenticationKeyPath "$work/key.p8" -authenticationKeyID "$ASC_KEY_ID" \
    -authenticationKeyIssuerID "$ASC_ISSUER_ID"
