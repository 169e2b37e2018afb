package main

import (
	"fmt"
	"strings"
)

const (
	registerArguments = 8  // on arm64; the rest go on the stack
	maxArguments      = 15 // that purego.SyscallN takes
)

// checkCallable refuses a command that purego.SyscallN would call wrongly on some system.
//
// SyscallN passes every argument as an 8-byte integer, but Apple's arm64 convention packs those on the stack
// by their own sizes. The two layouts agree only where alignment pads each narrow argument to 8 bytes.
func (r *registry) checkCallable(c command) error {
	params := forVulkan(c.Params)
	if len(params) > maxArguments {
		return fmt.Errorf("%s: its %d arguments are past purego's limit of %d", c.Proto.Name, len(params), maxArguments)
	}
	for i, p := range params {
		if p.Type == "float" && !p.isPointer() {
			return fmt.Errorf("%s: %s is a float, which belongs in another kind of register", c.Proto.Name, p.Name)
		}
		if i > registerArguments && !r.isWide(p) && !r.isWide(params[i-1]) {
			return fmt.Errorf("%s: Apple's arm64 stack packs %s beside %s, where purego gives each 8 bytes",
				c.Proto.Name, p.Name, params[i-1].Name)
		}
	}
	return nil
}

// isPointer is also true of an array, which C passes by its address.
func (d declaration) isPointer() bool { return strings.ContainsAny(d.Text, "*[") }

// isWide reports whether a parameter is known to take 8 bytes.
func (r *registry) isWide(p declaration) bool {
	if p.isPointer() {
		return true
	}
	if scalar, ok := scalars[p.Type]; ok {
		return scalar == "uint64" || scalar == "uintptr"
	}
	return r.typeDef(p.Type).Category == "handle"
}
