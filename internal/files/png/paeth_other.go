//go:build !amd64

package png

func undoPaeth(row, stored, above line, pixel int) { undoPaethByByte(row, stored, above, pixel) }

func applyPaeth(stored, row, above line, pixel int) { applyPaethByByte(stored, row, above, pixel) }
