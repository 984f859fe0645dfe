name: macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  conformance:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel, macos-26]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - name: Install Pillow, with which the tests read images
        run: /usr/bin/python3 -m pip install --user pillow
      # Nobody is there to click, so this does for the helper what the runner's image does for its own agent.
      # It is for a throwaway machine alone: a row with no code requirement holds for any app with that id.
      - name: Give the helper's bundle its permissions
        run: |
          id=$(plutil -extract CFBundleIdentifier raw helper-macos/Info.plist)
          for service in Accessibility PostEvent ListenEvent ScreenCapture; do
            sudo sqlite3 "/Library/Application Support/com.apple.TCC/TCC.db" \
              "INSERT OR REPLACE INTO access (service, client, client_type, auth_value, auth_reason, auth_version)
               VALUES ('kTCCService$service', '$id', 0, 2, 4, 1)"
          done
          # The reminder that an app records the screen would cover the forms.
          approvals="$HOME/Library/Group Containers/group.com.apple.replayd/ScreenCaptureApprovals.plist"
          for key in kScreenCaptureApprovalLastAlerted kScreenCaptureApprovalLastUsed kScreenCapturePrivacyHintDate; do
            defaults write "$approvals" "$id" -dict-add "$key" -date "2099-01-01 00:00:00 +0000"
          done
      - run: npm ci
      - name: Build the helper, and run the conformance suite and the demo
        run: npm test
