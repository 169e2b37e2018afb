#include "go_asm.h"
#include "textflag.h"

// WIDEN loads eight bytes as eight 16-bit lanes. X7 is zero.
#define WIDEN(from, to) \
	MOVQ      from, to \
	PUNPCKLBW X7, to

// PAETH is the function paeth in each lane: of left X0, up X1 and corner X2, into X0.
// It uses X2 to X5.
#define PAETH \
	MOVO    X2, X3 \
	PADDW   X2, X3 \
	PADDW   X2, X3 \
	PSUBW   X1, X3 \
	PSUBW   X0, X3 /* threshold */ \
	MOVO    X0, X4 \
	PMINSW  X1, X4 /* low */ \
	PMAXSW  X1, X0 /* high */ \
	MOVO    X0, X5 \
	PCMPGTW X3, X5 /* high > threshold */ \
	PCMPGTW X4, X3 /* threshold > low */ \
	PXOR    X4, X2 \
	PXOR    X0, X4 \
	PAND    X5, X2 \
	PXOR    X4, X2 /* high ^ (corner or low) */ \
	PAND    X3, X2 \
	PXOR    X2, X0

// func undoPaeth(row, stored, above line, pixel int)
// Lanes past the pixel hold nonsense, which the next pixel overwrites.
TEXT ·undoPaeth(SB), NOSPLIT, $0-80
	MOVQ row_base+0(FP), DI
	MOVQ row_len+8(FP), CX
	MOVQ stored_base+24(FP), SI
	MOVQ above_base+48(FP), BX
	MOVQ pixel+72(FP), DX
	SUBQ $const_margin, CX
	MOVQ $const_margin, AX
	PXOR X7, X7
	PXOR X0, X0
	PXOR X1, X1

next:
	MOVO     X1, X2
	WIDEN((BX)(AX*1), X1)
	WIDEN((SI)(AX*1), X6)
	PAETH
	PADDB    X6, X0
	MOVO     X0, X6
	PACKUSWB X6, X6
	MOVQ     X6, (DI)(AX*1)
	ADDQ     DX, AX
	CMPQ     AX, CX
	JLT      next
	RET

// func applyPaeth(stored, row, above line, pixel int)
TEXT ·applyPaeth(SB), NOSPLIT, $0-80
	MOVQ stored_base+0(FP), DI
	MOVQ stored_len+8(FP), CX
	MOVQ row_base+24(FP), SI
	MOVQ above_base+48(FP), BX
	MOVQ $const_margin, AX
	MOVQ AX, DX
	SUBQ pixel+72(FP), DX // the offset a pixel to the left
	SUBQ $const_margin, CX
	PXOR X7, X7

next:
	WIDEN((SI)(DX*1), X0)
	WIDEN((BX)(AX*1), X1)
	WIDEN((BX)(DX*1), X2)
	PAETH
	PACKUSWB X0, X0
	MOVQ     (SI)(AX*1), X6
	PSUBB    X0, X6
	MOVQ     X6, (DI)(AX*1)
	ADDQ     $8, DX
	ADDQ     $8, AX
	CMPQ     AX, CX
	JLT      next
	RET
