/* QEMU's microbit, with the sizes that xtask gives it. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 2M
  RAM (rw)   : ORIGIN = 0x20000000, LENGTH = 256K
}

ENTRY(reset)
stack_top = ORIGIN(RAM) + LENGTH(RAM);

SECTIONS {
  .text : {
    LONG(stack_top)
    KEEP(*(.vectors))
    *(.text*) *(.rodata*)
  } > FLASH
  .data : { *(.data*) } > RAM
  .bss : { *(.bss*) statics_end = ALIGN(4); } > RAM
  /DISCARD/ : { *(.ARM.exidx*) }
}

/* QEMU clears RAM, so the start-up has nothing to do. */
ASSERT(SIZEOF(.data) == 0, "the library should have no variables")
