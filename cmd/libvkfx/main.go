// Libvkfx is vkfx as a C library, whose manual is include/vkfx.h. It needs cgo:
//
//	go build -buildmode=c-shared -o libvkfx.so ./cmd/libvkfx
package main

func main() {}
