//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// SPLAT sets each byte of a vector to c.
#define SPLAT(c, x) \
	MOVL   $(c*0x01010101), AX \
	MOVL   AX, x               \
	PSHUFL $0, x, x

// KEEP appends the eight bytes at an offset in the block, less those whose bits are set in BX.
#define KEEP(offset) \
	MOVQ    offset(SI)(CX*1), X0 \
	MOVQ    (R9)(BX*8), X1       \
	PSHUFB  X1, X0               \
	MOVQ    X0, (DI)(DX*1)       \
	POPCNTL BX, BX               \
	ADDQ    $8, DX               \
	SUBQ    BX, DX

// func unescapeQuotes(dst []byte, s string) (read, written int)
TEXT ·unescapeQuotes(SB), NOSPLIT, $0-56
	MOVQ dst_base+0(FP), DI
	MOVQ s_base+24(FP), SI
	MOVQ s_len+32(FP), R8
	SUBQ $const_blockSize, R8
	LEAQ ·keptPlaces(SB), R9
	XORL CX, CX               // read
	XORL DX, DX               // written
	SPLAT(0x5C, X6)
	SPLAT(0x22, X7)

block:
	CMPQ     CX, R8
	JGE      done
	MOVOU    (SI)(CX*1), X0
	MOVOU    1(SI)(CX*1), X1
	PCMPEQB  X6, X0
	PCMPEQB  X7, X1
	PANDN    X0, X1
	PMOVMSKB X0, AX // backslashes
	PMOVMSKB X1, BX // those that no quote follows
	TESTL    BX, BX
	JNZ      done
	MOVBLZX  AX, BX
	KEEP(0)
	MOVL     AX, BX
	SHRL     $8, BX
	KEEP(8)
	ADDQ     $const_blockSize, CX
	JMP      block

done:
	MOVQ CX, read+40(FP)
	MOVQ DX, written+48(FP)
	RET
