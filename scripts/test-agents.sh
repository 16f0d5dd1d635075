#!/usr/bin/env bash
# Runs the documented commands with the real Claude Code and Codex, against a scripted model. Linux only.
set -euo pipefail
cd "$(dirname "$0")/.."

node scripts/ensure-built.js

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

tools="$scratch/tools"
npm install --prefix "$tools" --ignore-scripts --no-audit --no-fund --loglevel error \
  @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4
# This puts the program for this system in place.
node "$tools/node_modules/@anthropic-ai/claude-code/install.cjs"
cp /etc/passwd "$scratch/passwd"

# The programs get no network but loopback, and none of this shell's keys or settings. They see a copy of the accounts
# file, in which the tests choose the login shell.
env -i PATH="$tools/node_modules/.bin:$PATH:/usr/sbin" HOME="$scratch" ACCOUNTS_COPY="$scratch/passwd" \
  unshare --map-root-user --net --mount bash -euc '
    ip link set lo up
    mount --bind "$ACCOUNTS_COPY" /etc/passwd
    claude --version
    codex --version 2>/dev/null
    exec node_modules/.bin/vitest run --config tests/agents/vitest.config.ts "$@"' bash "$@"
