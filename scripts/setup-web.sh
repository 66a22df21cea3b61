# shellcheck shell=bash
# Installs what driving a browser takes. Scripts source this from the repository's root, after setup.sh.

require_cargo
[[ -n ${CHROMIUM:-}$(command -v chromium chromium-browser google-chrome google-chrome-stable) ]] || install_packages chromium
command -v npm >/dev/null || install_packages nodejs npm
if (($(node -p 'parseInt(process.versions.node)') < 20)); then
    echo "This needs Node.js 20 or later, not $(node --version). Get it from https://nodejs.org and run this again." >&2
    exit 1
fi
[[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
