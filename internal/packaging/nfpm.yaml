# `make dist` installs into dist/root, and packs that.
name: agentik
arch: ${ARCH}
version: ${VERSION}
version_schema: none
section: devel
maintainer: The Agentik authors
license: MIT
description: |
  See which coding agent works and which needs you.
  A pill and a panel for Niri, Hyprland, sway and other layer-shell compositors.
depends: [libc6]
recommends: [libxkbcommon0, xdg-utils]
suggests: [grim, fonts-noto-color-emoji]
contents:
  - src: dist/root/usr
    dst: /usr
    type: tree
