/* QEMU's microbit (with the sizes that xtask gives it) and mps2-an386. */
MEMORY {
  FLASH : ORIGIN = 0x00000000, LENGTH = 2M
  RAM   : ORIGIN = 0x20000000, LENGTH = 256K
}
