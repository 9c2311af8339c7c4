# Finds the programs that the tests need, and installs those that are missing.
# shellcheck shell=bash

has() { command -v "$1" >/dev/null; }

postgres_folder() {
  local initdb
  for initdb in /usr/lib/postgresql/*/bin/initdb /opt/homebrew/opt/postgresql*/bin/initdb \
    /usr/local/opt/postgresql*/bin/initdb "$(command -v initdb)"; do
    [ -x "$initdb" ] && dirname "$initdb" && return
  done
  return 1
}

chromium_path() { # the headless shell first, which needs half the processor time
  local name
  for name in "${DAKA_TEST_CHROMIUM:-}" chromium-headless-shell chromium chromium-browser google-chrome \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    command -v "$name" && return
  done
  return 1
}

has_chinese_font() { [ "$(uname)" = Darwin ] || [ -n "$(fc-list :lang=zh 2>/dev/null)" ]; }

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

install_missing() { # with "bench", for the benchmark too
  local apt=() dnf=() brew=()
  need() { # what, and its packages for apt, dnf and brew
    echo "Missing: $1. Installing it." >&2
    read -ra words <<<"$2" && apt+=("${words[@]}")
    read -ra words <<<"$3" && dnf+=("${words[@]}")
    brew+=("$4")
  }
  has redis-server || need Redis redis-server redis redis
  postgres_folder >/dev/null || need PostgreSQL postgresql postgresql-server postgresql@17
  chromium_path >/dev/null || need Chromium chromium-headless-shell chromium google-chrome
  if [ "$(uname)" = Linux ]; then
    has WebKitWebDriver || need "WebKit, the engine of iPhones" webkit2gtk-driver webkitgtk6.0 ""
    has Xvfb || need "Xvfb, a screen for WebKit" xvfb xorg-x11-server-Xvfb ""
  fi
  has_chinese_font || need "a Chinese font" "fontconfig fonts-noto-cjk" "fontconfig google-noto-sans-cjk-fonts" ""
  has pdftoppm || need "Poppler, to look at printed pages" poppler-utils poppler-utils poppler
  has zbarimg || need "ZBar, to read their QR codes" zbar-tools zbar zbar
  has cc || need "a C compiler, for the race detector" "gcc libc6-dev" gcc gcc
  has npm || need "Node.js, for the stylesheet and page checks" "nodejs npm" "nodejs npm" node
  has nginx || [ -x /usr/sbin/nginx ] || need nginx nginx-light nginx nginx
  if [ "${1:-}" = bench ]; then
    has wrk || need wrk wrk wrk wrk
  fi

  if [ ${#apt[@]} = 0 ]; then
    return
  elif has apt-get; then
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${apt[@]}" >&2
  elif has dnf; then
    as_root dnf install -y "${dnf[@]}" >&2
  elif has brew; then
    brew install "${brew[@]}" >&2
  else
    echo "Found no apt-get, dnf or brew. Install the above yourself, and run this again." >&2
    return 1
  fi
}
