/* The smaller board's flash, so that one image size suits both. */
MEMORY {
  BOOT2 : ORIGIN = 0x10000000, LENGTH = 256
  FLASH : ORIGIN = 0x10000100, LENGTH = 2M - 256
  RAM   : ORIGIN = 0x20000000, LENGTH = 264K
}

SECTIONS {
  .boot2 ORIGIN(BOOT2) : { KEEP(*(.boot2)) } > BOOT2
} INSERT BEFORE .text;

/* Code and tables that run from RAM, because a miss in the 16 KiB flash cache costs 50 cycles.
   Start-up copies them with .data. Patterns match the compiler's section names, which hold each
   function's path. The `profile` step of `cargo xtask emulate` shows where the misses that remain fall. */
SECTIONS {
  .hot : ALIGN(4) {
    /* Software floats, division and copying. */
    *libcompiler_builtins*:*(.text .text.* .rodata .rodata.*)
    *(.text.__wrap_* .text.*rp20405float*)
    /* Drop7's learned search and its leaf, which leaves the cache to the model. */
    *(.text.*5drop77learned* .text.*drop7..learned..* .text.*core5table*)
    *(.rodata.*5drop77learned7network* .rodata.*5drop77learned4sums*)
    *(.rodata.*5drop77nibbles* .rodata.*5drop74mode*)
    /* The stacker's beam and move generator. */
    *(.text.*7stacker6search* .text.*7stacker9generator* .text.*7stacker6kernel*)
    *(.text.*5top_k* .text.*6Worker7stacker*)
    *(.rodata.*core7stacker*)
    /* Drawing. */
    *(.text.*app5paint*)
    . = ALIGN(4);
  } > RAM AT > FLASH
} INSERT AFTER .data;
