package main

import (
	"go/token"
	"regexp"
	"strings"
)

var affixes = regexp.MustCompile(`^(wl|wp|zwp|zwlr|wlr)_|^z|(_unstable)?_v\d+$`)

// typeName turns zwlr_layer_surface_v1 into LayerSurface.
func typeName(iface string) string { return exported(affixes.ReplaceAllString(iface, "")) }

// enumName resolves an enum reference, which is either local to owner or "interface.enum".
func enumName(owner, ref string) string {
	if other, name, qualified := strings.Cut(ref, "."); qualified {
		owner, ref = other, name
	}
	return typeName(owner) + exported(ref)
}

func fileName(protocol string) string { return affixes.ReplaceAllString(protocol, "") + ".gen.go" }

func exported(snake string) string {
	var name strings.Builder
	for word := range strings.SplitSeq(snake, "_") {
		if word == "id" {
			word = "ID"
		}
		name.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return name.String()
}

func paramName(snake string) string {
	name, rest, compound := strings.Cut(snake, "_")
	if compound {
		name += exported(rest)
	}
	if token.IsKeyword(name) {
		name += "Name"
	}
	return name
}
