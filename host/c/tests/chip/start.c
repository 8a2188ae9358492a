// What games.c needs of a Cortex-M0 under QEMU, by semihosting.

#include <stdint.h>

int main(void);

enum { OPEN = 0x01, WRITE = 0x05, EXIT = 0x18, SUCCESS = 0x20026, FAILURE = 0x20023 };

static uintptr_t ask_host(uintptr_t operation, uintptr_t argument) {
  register uintptr_t r0 __asm__("r0") = operation;
  register uintptr_t r1 __asm__("r1") = argument;
  __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
  return r0;
}

static uintptr_t standard_output;

void say(char letter) {
  uintptr_t request[] = {standard_output, (uintptr_t)&letter, 1};
  ask_host(WRITE, (uintptr_t)request);
}

void abort(void) {
  for (;;) ask_host(EXIT, FAILURE);
}

void say_number(uint64_t number);

// RAM starts as zeros, so the lowest word that is not shows how far the stack has reached.
static void say_stack(void) {
  extern uint32_t statics_end[], stack_top[];
  const uint32_t *word = statics_end;
  while (*word == 0) word++;
  say_number((uintptr_t)stack_top - (uintptr_t)word);
}

void reset(void) {
  uintptr_t request[] = {(uintptr_t) ":tt", 4, 3};
  standard_output = ask_host(OPEN, (uintptr_t)request);
  if (main() != 0) abort();
  say_stack();
  ask_host(EXIT, SUCCESS);
}

// Reset, NMI and hard fault.
__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {reset, abort, abort};
