/* What the program needs to know of either chip's map. */
_stack_start = ORIGIN(STACK) + LENGTH(STACK);
_stack_end = ORIGIN(STACK);
__second_stack = ORIGIN(SECOND_STACK);
__pixels = ORIGIN(PIXELS);
__saves = ORIGIN(SAVES);
