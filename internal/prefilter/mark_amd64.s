//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Each table is indexed by the low four bits of a byte. An unused entry does not have its own index in those bits.

// The first byte of a pair: a space, a backslash or a closing brace.
DATA firsts<>+0(SB)/8, $0x0000000000000020
DATA firsts<>+8(SB)/8, $0x00007D5C00000000
GLOBL firsts<>(SB), RODATA|NOPTR, $16

// The byte that follows it: [, u or [.
DATA seconds<>+0(SB)/8, $0x000000000000005B
DATA seconds<>+8(SB)/8, $0x00005B7500000000
GLOBL seconds<>(SB), RODATA|NOPTR, $16

// The digits, the signs and the point.
DATA digits<>+0(SB)/8, $0x3736353433323130
DATA digits<>+8(SB)/8, $0x002E2D002B003938
GLOBL digits<>(SB), RODATA|NOPTR, $16

// What ends a numeral, with the case bit set: a space, a comma or a closing bracket.
DATA ends<>+0(SB)/8, $0x0000000000000020
DATA ends<>+8(SB)/8, $0x00007D2C00000000
GLOBL ends<>(SB), RODATA|NOPTR, $16

// MARK leaves the marks of 32 bytes in Y2, those bytes in Y0, and the ones a place further on in Y1.
#define MARK(offset) \
	VMOVDQU  offset(SI)(AX*1), Y0;       \
	VMOVDQU  (offset+1)(SI)(AX*1), Y1;   \
	VPOR     Y0, Y15, Y2;                \
	VPOR     offset(R8)(AX*1), Y15, Y3;  \
	VPOR     offset(R9)(AX*1), Y15, Y4;  \
	VPCMPEQB Y2, Y14, Y2;                \
	VPCMPEQB Y3, Y13, Y3;                \
	VPCMPEQB Y4, Y12, Y4;                \
	VPAND    Y3, Y2, Y2;                 \
	VPAND    Y4, Y2, Y2;                 \
	VPSHUFB  Y0, Y11, Y3;                \
	VPSHUFB  Y0, Y10, Y4;                \
	VPCMPEQB Y0, Y3, Y3;                 \
	VPCMPEQB Y1, Y4, Y4;                 \
	VPAND    Y4, Y3, Y3;                 \
	VPMINUB  Y0, Y9, Y4;                 \
	VPCMPEQB Y0, Y4, Y4;                 \
	VPOR     Y4, Y3, Y3;                 \
	VPOR     Y3, Y2, Y2

// NUMERALS gives the masks of the digits, signs and points, of each e or E, and of the places before the end of a numeral.
#define NUMERALS(numerals, es, ends) \
	VPSHUFB   Y0, Y8, Y3;   \
	VPCMPEQB  Y0, Y3, Y3;   \
	VPMOVMSKB Y3, numerals; \
	VPOR      Y0, Y15, Y0;  \
	VPCMPEQB  Y0, Y6, Y0;   \
	VPMOVMSKB Y0, es;       \
	VPOR      Y1, Y15, Y1;  \
	VPSHUFB   Y1, Y7, Y4;   \
	VPCMPEQB  Y1, Y4, Y4;   \
	VPMOVMSKB Y4, ends

// JOIN makes one mask of two halves.
#define JOIN(high, low) \
	SHLQ $32, high; \
	ORQ  high, low

// NARROW keeps the bits of BX that also have one so many places before them.
#define NARROW(places) \
	MOVQ BX, R11;      \
	SHLQ $places, R11; \
	ANDQ R11, BX

// KEEP writes the mark of DX and R10, and moves past it unless it is empty. A branch would be mispredicted once a line.
#define KEEP \
	SHLQ       $32, R10;            \
	LEAQ       mark__size(DI), R11; \
	ORQ        R10, DX;             \
	MOVQ       AX, mark_at(DI);     \
	MOVQ       DX, mark_places(DI); \
	CMOVQNE    R11, DI;             \
	PREFETCHT0 4096(SI)(AX*1);      \
	ADDQ       $64, AX;             \
	CMPQ       AX, CX

// func markVectors(text *byte, from, to int, p *probe, marks *mark) int
TEXT ·markVectors(SB), NOSPLIT, $0-48
	MOVQ           text+0(FP), SI
	MOVQ           from+8(FP), AX
	MOVQ           to+16(FP), CX
	MOVQ           p+24(FP), BX
	MOVQ           marks+32(FP), DI
	MOVL           probe_middleAt(BX), R8
	MOVL           probe_lastAt(BX), R9
	ADDQ           SI, R8
	ADDQ           SI, R9
	MOVL           $0x20, DX
	VMOVD          DX, X15
	VPBROADCASTB   X15, Y15
	MOVL           $0x65, DX
	VMOVD          DX, X6
	VPBROADCASTB   X6, Y6
	MOVL           $0x1F, DX
	VMOVD          DX, X9
	VPBROADCASTB   X9, Y9
	VPBROADCASTB   probe_first(BX), Y14
	VPBROADCASTB   probe_middle(BX), Y13
	VPBROADCASTB   probe_last(BX), Y12
	VBROADCASTI128 firsts<>(SB), Y11
	VBROADCASTI128 seconds<>(SB), Y10
	VBROADCASTI128 digits<>(SB), Y8
	VBROADCASTI128 ends<>(SB), Y7
	CMPB           probe_inNumbers(BX), $0
	JNE            numbers

strings:
	MARK(0)
	VPMOVMSKB Y2, DX
	MARK(32)
	VPMOVMSKB Y2, R10
	KEEP
	JLT       strings
	JMP       done

numbers:
	MARK(0)
	VPMOVMSKB Y2, DX
	NUMERALS(BX, R12, R13)
	MARK(32)
	NUMERALS(R10, R11, R14)
	JOIN(R10, BX)
	JOIN(R11, R12)
	JOIN(R14, R13)
	VPMOVMSKB Y2, R10

	// A carry clears each run of digits that begins in this block, and not after an e.
	ORQ  BX, R12
	NOTQ R12
	SHLQ $1, R12
	ANDQ BX, R12
	ADDQ BX, R12
	ANDQ BX, R12

	// Of those, only one of eight bytes or more can lack the digits of its value.
	NARROW(1)
	NARROW(2)
	NARROW(4)
	ORQ  BX, R12
	ANDQ R13, R12
	ORQ  R12, DX
	KEEP
	JLT  numbers

done:
	VZEROUPPER
	SUBQ marks+32(FP), DI
	SHRQ $4, DI
	MOVQ DI, ret+40(FP)
	RET
