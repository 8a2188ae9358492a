/* QEMU's microbit, with the sizes that xtask gives it. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 2M
  RAM (rw)   : ORIGIN = 0x20000000, LENGTH = 256K
}

ENTRY(reset)

SECTIONS {
  .text : {
    LONG(ORIGIN(RAM) + LENGTH(RAM))
    KEEP(*(.vectors))
    *(.text*) *(.rodata*)
  } > FLASH
  .data : { *(.data*) } > RAM
  .bss : { *(.bss*) } > RAM
  /DISCARD/ : { *(.ARM.exidx*) }
}

/* QEMU clears RAM, so the start-up has nothing to do. */
ASSERT(SIZEOF(.data) == 0, "the library should have no variables")
