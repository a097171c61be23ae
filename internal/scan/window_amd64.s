//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// SPLAT sets each byte of a vector to c.
#define SPLAT(c, x, y) \
	MOVL         $c, AX \
	VMOVD        AX, x  \
	VPBROADCASTB x, y

// CLASSIFY marks the 32 bytes at an offset in block DI. Flipping bit 1 puts the quote next to the control
// characters, and a signed comparison takes in what is not ASCII. Adding 0x46 makes the digits the ten largest bytes.
#define CLASSIFY(offset) \
	VMOVDQU   (window_text+offset)(R8), Y0              \
	VPXOR     Y0, Y8, Y1                                \
	VPCMPGTB  Y1, Y9, Y1                                \
	VPCMPEQB  Y0, Y10, Y2                               \
	VPOR      Y1, Y2, Y1                                \
	VPMOVMSKB Y1, AX                                    \
	MOVL      AX, (window_specials+offset/8)(SI)(DI*8)  \
	VPADDB    Y0, Y11, Y0                               \
	VPCMPGTB  Y0, Y12, Y0                               \
	VPMOVMSKB Y0, AX                                    \
	MOVL      AX, (window_nonDigits+offset/8)(SI)(DI*8)

// func classify(w *window)
TEXT ·classify(SB), NOSPLIT, $0-8
	MOVQ w+0(FP), SI
	MOVQ (window_source+8)(SI), CX
	SHRQ $6, CX
	MOVQ SI, R8
	XORL DI, DI
	SPLAT(0x02, X8, Y8)
	SPLAT(0x21, X9, Y9)
	SPLAT(0x5C, X10, Y10)
	SPLAT(0x46, X11, Y11)
	SPLAT(0x76, X12, Y12)

block:
	CLASSIFY(0)
	CLASSIFY(32)
	ADDQ $const_blockSize, R8
	INCQ DI
	CMPQ DI, CX
	JLS  block
	VZEROUPPER
	RET

// BITS loads at least 57 bits of a bitmap into AX, from position DX on. Zeros come after them.
#define BITS(bitmap) \
	MOVL  DX, AX                    \
	SHRL  $3, AX                    \
	MOVL  DX, CX                    \
	ANDL  $7, CX                    \
	SHRXQ CX, bitmap(SI)(AX*1), AX

// HEX leaves unless the byte at an offset from DX is a hexadecimal digit. R11 has the escapeClasses.
#define HEX(offset) \
	MOVBLZX offset(SI)(DX*1), CX         \
	TESTB   $const_hexDigit, (R11)(CX*1) \
	JZ      leave

// func replayWindow(w *window, first *gap, start, i int, offsets *jsontext.Offsets) (next *gap, end int)
//
// SI is the window, whose text comes first, and R9 the offsets. R10 is where the row starts in the window, DI where the gap does,
// and DX how far its hole has been scanned. BX is the gap being tried, and R8 the first that was tried at DI.
// No position passes the first zero after the text, since only bytes that are not zero are stepped over.
TEXT ·replayWindow(SB), NOSPLIT, $0-56
	MOVQ w+0(FP), SI
	MOVQ first+8(FP), BX
	MOVQ start+16(FP), R10
	MOVQ i+24(FP), DI
	MOVQ offsets+32(FP), R9
	ADDQ R10, DI
	MOVQ window_source(SI), R14
	PCALIGN $64

step:
	MOVQ       BX, R8
	VMOVDQU    (SI)(DI*1), Y0
	PREFETCHT1 const_windowSize(R14)(DI*1) // the next window; a prefetch never faults

try:
	VPCMPEQB  gap_head(BX), Y0, Y1
	VPMOVMSKB Y1, AX
	ORL       gap_unused(BX), AX
	INCL      AX
	JNZ       other
	MOVBLZX   gap_size(BX), DX
	CMPQ      DX, $32
	JHI       tail

hole:
	ADDQ DI, DX
	CMPB gap_then(BX), $const_stringHole
	JNE  notString

string:
	BITS(window_specials)
	TZCNTQ AX, R13
	JCS    longString
	MOVQ   DX, R12
	ADDQ   R13, DX

special:
	CMPB   (SI)(DX*1), $0x22
	JNE    escape

record:
	CMPB gap_hasRecords(BX), $0
	JNE  bounds

next:
	MOVQ  DX, DI
	MOVQ  gap_next(BX), BX
	TESTQ BX, BX
	JNZ   step
	XORL  R8, R8

leave:
	SUBQ R10, DI
	MOVQ R8, next+40(FP)
	MOVQ DI, end+48(FP)
	VZEROUPPER
	RET

other:
	MOVQ  gap_other(BX), BX
	TESTQ BX, BX
	JNZ   try
	JMP   leave

longString:
	ADDQ $57, DX
	JMP  string

bounds:
	MOVQ gap_gapDetail(BX), CX
	MOVL gapDetail_lines(CX), AX
	ADDQ AX, offsetsLayout_Lines(R9)
	MOVQ gapDetail_bounds(CX), R11
	MOVQ (gapDetail_bounds+8)(CX), R12
	MOVQ offsetsLayout_Bounds(R9), R13
	SUBQ R10, DI

bound:
	DECQ R12
	JMI  next
	MOVQ bound_index(R11), CX
	MOVQ bound_offset(R11), AX
	ADDQ $bound__size, R11
	ADDQ DI, AX
	CMPQ (R13)(CX*8), $0
	MOVQ AX, (R13)(CX*8)
	JEQ  bound
	MOVB $1, offsetsLayout_Repeated(R9)
	JMP  bound

	// The rest of a long gap is compared backwards, so that its last vector may overlap the head.
tail:
	MOVQ gap_gapDetail(BX), R11
	MOVQ (gapDetail_text+8)(R11), DX
	LEAQ (DI)(DX*1), AX
	CMPQ AX, (window_source+8)(SI)
	JHI  leave
	MOVQ gapDetail_text(R11), R11
	LEAQ (SI)(DI*1), R12
	MOVQ DX, CX

tailVector:
	SUBQ      $32, CX
	VMOVDQU   (R11)(CX*1), Y1
	VPCMPEQB  (R12)(CX*1), Y1, Y1
	VPMOVMSKB Y1, AX
	INCL      AX
	JNZ       other
	CMPQ      CX, $32
	JHI       tailVector
	JMP       hole

	// AX has the specials from R12 on, of which bit R13 is the one at DX. The next is found among them, if it is there.
escape:
	CMPB    (SI)(DX*1), $0x5C
	JNE     leave
	MOVB    $1, offsetsLayout_Escaped(R9)
	LEAQ    ·escapeClasses(SB), R11
	MOVBLZX 1(SI)(DX*1), CX
	ADDQ    $2, DX
	TESTB   $const_simpleEscape, (R11)(CX*1)
	JZ      unicode

escaped:
	MOVQ   $-4, CX
	SHLXQ  R13, CX, CX
	ANDQ   CX, AX
	TZCNTQ AX, R13
	JCS    string
	LEAQ   (R12)(R13*1), DX
	JMP    special

unicode:
	CMPB CX, $'u'
	JNE  leave
	HEX(0)
	HEX(1)
	HEX(2)
	HEX(3)
	ADDQ $4, DX
	JMP  escaped

notString:
	CMPB gap_then(BX), $const_bareHole
	JNE  notBare

	// The first byte is checked apart, so finding the end need not wait to see a sign.
	XORL    R11, R11
	CMPB    (SI)(DX*1), $'-'
	SETEQ   R11
	ADDQ    DX, R11
	MOVBLZX (SI)(R11*1), R12
	SUBL    $'0', R12
	CMPL    R12, $9
	JHI     literal
	BITS(window_nonDigits)
	ANDQ    $-2, AX
	TZCNTQ  AX, R13
	JCS     leave
	ADDQ    DX, R13

	// A first digit of 0 must be the only one.
	INCQ R11
	CMPQ R11, R13
	SBBL $0, R12
	JMI  leave

	CMPB   (SI)(R13*1), $'.'
	JNE    exponent
	LEAQ   1(R13), R11
	BLSRQ  AX, AX
	TZCNTQ AX, R13
	JCS    leave
	ADDQ   DX, R13
	CMPQ   R11, R13
	JEQ    leave

exponent:
	MOVQ    R13, DX
	MOVBLZX (SI)(DX*1), AX
	ORL     $0x20, AX
	CMPL    AX, $'e'
	JNE     numeralEnd

	// With one or two digits, it cannot take a numeral of this length out of range.
	MOVBLZX 1(SI)(DX*1), AX
	SUBL    $'+', AX
	ANDL    $~('-'-'+'), AX
	CMPL    AX, $1
	ADCQ    $1, DX
	BITS(window_nonDigits)
	TZCNTQ  AX, AX
	ADDQ    AX, DX
	DECQ    AX
	CMPQ    AX, $1
	JHI     leave

numeralEnd:
	CMPQ DX, (window_source+8)(SI)
	JCS  record
	JMP  leave

literal:
	MOVL (SI)(DX*1), AX
	ADDQ $4, DX
	CMPL AX, $0x6C6C756E // null
	JEQ  record
	CMPL AX, $0x65757274 // true
	JEQ  record
	CMPB AX, $0x22       // `"a":` is also the start of `"a":"`, `"a":{` and `"a":[`
	JEQ  other
	CMPB AX, $'{'
	JEQ  other
	CMPB AX, $'['
	JEQ  other
	CMPL AX, $0x736C6166 // fals
	JNE  leave
	INCQ DX
	CMPB -1(SI)(DX*1), $'e'
	JEQ  record
	JMP  leave

notBare:
	CMPB gap_then(BX), $const_endOfRow
	JEQ  record

	// A key that begins as a wanted one does, or has an escape, is left to Go.
	MOVBLZX (SI)(DX*1), AX
	MOVQ    gap_gapDetail(BX), CX
	MOVQ    gapDetail_initials(CX), CX
	BTQ     AX, CX
	JCS     leave
	BITS(window_specials)
	TZCNTQ  AX, AX
	JCS     leave
	ADDQ    AX, DX
	CMPB    (SI)(DX*1), $0x22
	JEQ     record
	JMP     leave
