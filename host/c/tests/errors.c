// Bad input gets its error code, and changes nothing.

#define _DEFAULT_SOURCE

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "pocketply.h"

#define CHECK(fact) ((fact) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #fact), exit(1)))
#define GIVES(status, call) CHECK((call) == POCKETPLY_STATUS_##status)

// The sanitizers do not see the library's own stores, so memory ends at a page that faults.
static void *fenced(size_t size) {
  const size_t page = 65536, room = (size + page - 1) / page * page;
  char *block = mmap(NULL, room + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  CHECK(block != MAP_FAILED && mprotect(block + room, page, PROT_NONE) == 0);
  return memset(block + room - size, 0xa5, size);
}

static uint32_t below(uint32_t bound) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(state >> 33) % bound;
}

static uint8_t reveal(void *number, uint8_t cell) {
  CHECK(cell < 49);
  return *(uint8_t *)number;
}

static bool thinks_again(void *bot) {
  pocketply_drop7_decision decision;
  GIVES(BAD_HANDLE, pocketply_drop7_think(bot, NULL, &decision));
  return true;
}

static pocketply_drop7_position drop7_opening(void) {
  pocketply_drop7_position position = {{0}, 1, 5, POCKETPLY_DROP7_MODE_HARDCORE, 1};
  memset(position.cells + 42, 8, 7);
  return position;
}

static void drop7_bots(void) {
  const pocketply_drop7_engine *tiny = pocketply_drop7_tiny();
  const size_t size = pocketply_drop7_bot_size(tiny);
  void *memory = fenced(size);
  pocketply_drop7_bot *bot = NULL;
  GIVES(NULL, pocketply_drop7_bot_new(NULL, size, tiny, &bot));
  GIVES(NULL, pocketply_drop7_bot_new(memory, size, NULL, &bot));
  GIVES(NULL, pocketply_drop7_bot_new(memory, size, tiny, NULL));
  GIVES(TOO_SHORT, pocketply_drop7_bot_new(memory, size - 1, tiny, &bot));
  CHECK(bot == NULL && pocketply_drop7_bot_size(NULL) == 0);
  GIVES(OK, pocketply_drop7_bot_new(memory, size, tiny, &bot));

  pocketply_drop7_position position = drop7_opening();
  pocketply_drop7_decision decision;
  GIVES(OK, pocketply_drop7_think(bot, NULL, &decision));
  CHECK(decision.column == -1);
  GIVES(NULL, pocketply_drop7_start(NULL, &position, 0));
  GIVES(NULL, pocketply_drop7_start(bot, NULL, 0));
  GIVES(NULL, pocketply_drop7_think(bot, NULL, NULL));
  GIVES(BAD_HANDLE, pocketply_drop7_game_play((pocketply_drop7_game *)bot, 0, NULL));
  GIVES(BAD_HANDLE, pocketply_drop7_start(memcpy(fenced(64), bot, 64), &position, 0));

  GIVES(OK, pocketply_drop7_start(bot, &position, 0));
  const pocketply_slice slice = {0, thinks_again, bot};
  GIVES(THINKING, pocketply_drop7_think(bot, &slice, &decision));
  CHECK(decision.column == 3 && decision.depth == 0);
  position.cells[0] = 1;
  GIVES(BAD_BOARD, pocketply_drop7_start(bot, &position, 0));
  position = drop7_opening(), position.cells[48] = 10;
  GIVES(BAD_BOARD, pocketply_drop7_start(bot, &position, 0));
  position = drop7_opening(), position.next = 8;
  GIVES(BAD_VALUE, pocketply_drop7_start(bot, &position, 0));
  position.mode = POCKETPLY_DROP7_MODE_NORMAL;
  GIVES(WRONG_MODE, pocketply_drop7_start(bot, &position, 0));
  // None of those dropped the search in hand.
  GIVES(OK, pocketply_drop7_think(bot, NULL, &decision));
  CHECK(decision.complete && decision.work > 0);

  for (int trial = 0; trial < 3000; trial++) {
    position = drop7_opening();
    for (int cell = 41; cell >= 0; cell--) position.cells[cell] = position.cells[cell + 7] ? below(10) : 0;
    ((uint8_t *)&position)[below(sizeof position)] = below(2) ? below(9) : below(256);
    if (pocketply_drop7_start(bot, &position, 1 + below(60)) < 0) continue;
    GIVES(OK, pocketply_drop7_think(bot, NULL, &decision));
    uint8_t number = 1 + below(7);
    if (decision.column >= 0) GIVES(OK, pocketply_drop7_play(&position, decision.column, reveal, &number, NULL));
  }
}

static void drop7_rules(void) {
  pocketply_drop7_position position = drop7_opening();
  GIVES(NULL, pocketply_drop7_parse_board(NULL, &position));
  GIVES(BAD_BOARD, pocketply_drop7_parse_board("123", &position));
  GIVES(BAD_BOARD, pocketply_drop7_parse_board("\xff", &position));

  // A 1 on a cracked cover is alone in its row, so it pops and reveals the cover.
  position.cells[42] = 9;
  const pocketply_drop7_position before = position;
  pocketply_drop7_played played;
  uint8_t number = 0;
  GIVES(NULL, pocketply_drop7_play(&position, 0, NULL, NULL, &played));
  GIVES(ILLEGAL_MOVE, pocketply_drop7_play(&position, 7, reveal, &number, &played));
  GIVES(BAD_VALUE, pocketply_drop7_play(&position, 0, reveal, &number, &played));
  CHECK(memcmp(&position, &before, sizeof position) == 0);
  number = 5;
  GIVES(OK, pocketply_drop7_play(&position, 0, reveal, &number, &played));
  CHECK(played.points == 7 && position.cells[42] == 5 && position.rise == 4 && position.next == 0);

  const size_t size = pocketply_drop7_game_size();
  pocketply_drop7_game *game;
  GIVES(BAD_VALUE, pocketply_drop7_game_new(fenced(size), size, 4, 1, &game));
  GIVES(TOO_SHORT, pocketply_drop7_game_new(fenced(size), 0, 0, 1, &game));
  GIVES(OK, pocketply_drop7_game_new(fenced(size), size, POCKETPLY_DROP7_MODE_CLASSIC, 1, &game));
  GIVES(NULL, pocketply_drop7_game_position(game, NULL, NULL));
  while (pocketply_drop7_game_play(game, below(7), &played) != POCKETPLY_STATUS_GAME_OVER) {}
  CHECK(played.is_over);
  GIVES(GAME_OVER, pocketply_drop7_game_position(game, &position, NULL));
  CHECK(position.mode == POCKETPLY_DROP7_MODE_CLASSIC);
}

static void stacker_rules(void) {
  pocketply_stacker_position position = {.rows = {0x3f0}, .queue = {POCKETPLY_PIECE_I}, .incoming = 4};
  pocketply_stacker_placement flat = {POCKETPLY_PIECE_I, POCKETPLY_FACING_NORTH, POCKETPLY_SPIN_NONE, 1, 0};
  size_t count;
  GIVES(TOO_SHORT, pocketply_stacker_moves(&position, NULL, 0, &count));
  CHECK(count == 17);
  GIVES(NULL, pocketply_stacker_moves(&position, NULL, 17, &count));
  GIVES(TOO_SHORT, pocketply_stacker_moves(&position, fenced(16 * sizeof flat), 16, &count));
  GIVES(OK, pocketply_stacker_moves(&position, fenced(17 * sizeof flat), 17, &count));

  uint8_t *keys = fenced(2);
  GIVES(TOO_SHORT, pocketply_stacker_keys(&position, &flat, keys, 1, &count));
  GIVES(OK, pocketply_stacker_keys(&position, &flat, keys, 2, &count));
  CHECK(count == 2 && keys[0] == POCKETPLY_KEY_LEFT_WALL && keys[1] == POCKETPLY_KEY_HARD_DROP);

  pocketply_stacker_lock lock;
  flat.y = 5;
  GIVES(ILLEGAL_MOVE, pocketply_stacker_play(&position, &flat, &lock));
  flat.y = 0, flat.facing = 4;
  GIVES(BAD_VALUE, pocketply_stacker_play(&position, &flat, &lock));
  flat.facing = 0, position.rows[1] = 1 << 10;
  GIVES(BAD_BOARD, pocketply_stacker_play(&position, &flat, &lock));
  position.rows[1] = 0;
  GIVES(OK, pocketply_stacker_play(&position, &flat, &lock));
  CHECK(lock.perfect_clear && lock.sent == lock.attack - 4 && position.rows[0] == 0 && position.queue[0] == 0);
}

static void stacker_bots(void) {
  const size_t size = pocketply_stacker_bot_size(3);
  pocketply_stacker_bot *bot;
  GIVES(BAD_VALUE, pocketply_stacker_bot_new(fenced(size), size, 0, &bot));
  GIVES(BAD_VALUE, pocketply_stacker_bot_new(fenced(size), size, UINT32_MAX, &bot));
  GIVES(TOO_SHORT, pocketply_stacker_bot_new(fenced(size), size, 4, &bot));
  GIVES(OK, pocketply_stacker_bot_new(fenced(size), size, 3, &bot));

  pocketply_stacker_position position = {.hold = POCKETPLY_PIECE_T};
  pocketply_stacker_plan plan;
  GIVES(BAD_VALUE, pocketply_stacker_start(bot, &position, POCKETPLY_TURN_FIRST, 0));
  position.queue[0] = POCKETPLY_PIECE_O;
  GIVES(BAD_VALUE, pocketply_stacker_start(bot, &position, 4, 0));
  GIVES(NULL, pocketply_stacker_think(NULL, NULL, &plan));

  for (int trial = 0; trial < 3000; trial++) {
    memset(&position, 0, sizeof position);
    for (uint32_t row = below(41); row > 0; row--) position.rows[row - 1] = below(1024) | below(1024);
    for (uint32_t place = below(33); place > 0; place--) position.queue[place - 1] = 1 + below(7);
    ((uint8_t *)&position)[below(sizeof position)] = below(256);
    if (pocketply_stacker_start(bot, &position, below(4), below(400)) < 0) continue;
    GIVES(OK, pocketply_stacker_think(bot, NULL, &plan));
    if (plan.depth > 0) GIVES(OK, pocketply_stacker_play(&position, &plan.line[0], NULL));
  }
}

int main(void) {
  drop7_bots();
  drop7_rules();
  stacker_rules();
  stacker_bots();
  pocketply_report report;
  GIVES(TOO_SHORT, pocketply_self_test(fenced(100), 100, &report));
  GIVES(NULL, pocketply_self_test(NULL, pocketply_self_test_size(), &report));
  CHECK(strcmp(pocketply_status_text(POCKETPLY_STATUS_NULL), pocketply_status_text(99)) != 0);
  return 0;
}
