// What games.c needs of a desktop.

#include <stdio.h>

void say(char letter) { putchar(letter); }
