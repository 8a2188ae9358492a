/* The saves lie where they do on an RP2040. No UF2 touches them. */
MEMORY {
  FLASH        : ORIGIN = 0x10000000, LENGTH = 2M - 64K
  SAVES        : ORIGIN = 0x101f0000, LENGTH = 64K
  RAM          : ORIGIN = 0x20000000, LENGTH = 448K
  PIXELS       : ORIGIN = 0x20070000, LENGTH = 8K
  SECOND_STACK : ORIGIN = 0x20072000, LENGTH = 16K
  STACK        : ORIGIN = 0x20076000, LENGTH = 48K
}

/* The boot ROM looks for this block in the first 4 KiB. */
SECTIONS {
  .start_block : ALIGN(4) { KEEP(*(.start_block)) } > FLASH
} INSERT AFTER .vector_table;

_stext = ALIGN(ADDR(.start_block) + SIZEOF(.start_block), 8);
