// Package assets holds the files that set Agentik up on a desktop: its icon, its desktop entries,
// a systemd user unit, and snippets for compositors and Waybar.
package assets

import "embed"

// Files are named as in this folder.
//
//go:embed agentik.svg agentik.desktop agentik-link.desktop agentik.service snippets
var Files embed.FS
