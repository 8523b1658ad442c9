#!/bin/sh
# The installed command: the window when given nothing, and otherwise the command line, which needs no display.
here=$(dirname "$(readlink -f "$0")")
if [ $# -eq 0 ] && { [ -n "$DISPLAY$WAYLAND_DISPLAY" ] || [ "$(uname)" = Darwin ]; }; then
  # Chromium's sandbox refuses to run as root.
  [ "$(id -u)" -eq 0 ] && set -- --no-sandbox
  exec "$here/primordia-desktop" "$@"
fi
resources=$here/resources
[ -d "$resources" ] || resources=$here/../Resources
ELECTRON_RUN_AS_NODE=1 exec "$here/primordia-desktop" "$resources/app.asar/dist/node/cli.js" "$@"
