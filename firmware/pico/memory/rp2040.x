/* The smaller board's flash, so that one image size suits both. No UF2 touches the saves.
 *
 * Each stack lies above 8 KiB that only the other core uses, and that its own core's MPU forbids. */
MEMORY {
  BOOT2        : ORIGIN = 0x10000000, LENGTH = 256
  FLASH        : ORIGIN = 0x10000100, LENGTH = 2M - 256 - 64K
  SAVES        : ORIGIN = 0x101f0000, LENGTH = 64K
  RAM          : ORIGIN = 0x20000000, LENGTH = 208K
  PIXELS       : ORIGIN = 0x20034000, LENGTH = 8K
  SECOND_STACK : ORIGIN = 0x20036000, LENGTH = 8K
  STACK        : ORIGIN = 0x20038000, LENGTH = 40K
}

SECTIONS {
  .boot2 ORIGIN(BOOT2) : { KEEP(*(.boot2)) } > BOOT2
} INSERT BEFORE .text;
