package png

// undoPaeth is undoPaethByByte in SSE2, a pixel at a time. The lines have one length.
//
//go:noescape
func undoPaeth(row, stored, above line, pixel int)

// applyPaeth is applyPaethByByte in SSE2, eight bytes at a time. The lines have one length.
//
//go:noescape
func applyPaeth(stored, row, above line, pixel int)
