#!/bin/sh
# Prints the licence of Go itself, and of each module and font that the programs link.
set -eu

show() {
	printf '\n%s\n%s\n\n' "$1" "========================================================================"
	cat "$2"
}

go_licence="$(go env GOROOT)/LICENSE"
if [ -f "$go_licence" ]; then # some distributions keep it elsewhere
	show Go "$go_licence"
fi
go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/... | sort -u |
	while read -r module folder; do
		find "$folder" -maxdepth 1 -type f \( -iname 'LICEN[CS]E*' -o -iname 'COPYING*' -o -iname 'NOTICE*' \) | sort |
			while read -r file; do show "$module" "$file"; done
	done
show Roboto "$(go list -m -f '{{.Dir}}' eliasnaur.com/font)/roboto/ttfs/LICENSE"
show "Go Mono" "$(go list -m -f '{{.Dir}}' golang.org/x/image)/font/gofont/ttfs/README"
