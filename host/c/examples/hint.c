// Asks the tiny Drop7 engine for a move, a little at a time.

#include <stdio.h>

#include "pocketply.h"

static uint8_t memory[POCKETPLY_DROP7_TINY_BYTES];

int main(void) {
  pocketply_drop7_position position = {.next = 2, .rise = 2, .mode = POCKETPLY_DROP7_MODE_BLITZ, .level = 1};
  pocketply_drop7_bot *bot = NULL;
  pocketply_status status =
      pocketply_drop7_parse_board("0000000000000000000000001102000710394189398888898", &position);
  if (status >= 0) status = pocketply_drop7_bot_new(memory, sizeof memory, pocketply_drop7_tiny(), &bot);
  if (status >= 0) status = pocketply_drop7_start(bot, &position, 0);

  pocketply_slice slice = {.steps = 2};
  pocketply_drop7_decision decision;
  while (status >= 0 && (status = pocketply_drop7_think(bot, &slice, &decision)) == POCKETPLY_STATUS_THINKING) {
    // Draw a frame.
  }
  if (status < 0) {
    fprintf(stderr, "%s\n", pocketply_status_text(status));
    return 1;
  }
  printf("drop it in column %d\n", decision.column);
  return 0;
}
