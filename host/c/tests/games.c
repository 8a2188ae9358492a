// Plays one part of the library, and prints what xtask compares with the Rust core's own answers.

#include "pocketply.h"

void say(char letter);
void abort(void);

static pocketply_status must(pocketply_status status) {
  if (status < 0) abort();
  return status;
}

void say_number(uint64_t number) {
  if (number >= 10) say_number(number / 10);
  say((char)('0' + number % 10));
}

static void say_line(uint64_t first, uint64_t second, uint64_t third) {
  say_number(first), say(' '), say_number(second), say(' '), say_number(third), say('\n');
}

#if defined(DROP7)

static bool every_third_step(void *steps) { return ++*(int *)steps % 3 == 0; }

static void play(const pocketply_drop7_engine *engine, pocketply_drop7_mode mode) {
  static uint8_t game_memory[POCKETPLY_DROP7_GAME_BYTES], bot_memory[POCKETPLY_DROP7_TINY_BYTES];
  pocketply_drop7_game *game;
  pocketply_drop7_bot *bot;
  must(pocketply_drop7_game_new(game_memory, sizeof game_memory, mode, 7, &game));
  must(pocketply_drop7_bot_new(bot_memory, sizeof bot_memory, engine, &bot));
  int steps = 0;
  const pocketply_slice slice = {0, every_third_step, &steps};
  for (int move = 0; move < 12; move++) {
    pocketply_drop7_position position;
    pocketply_drop7_decision decision;
    uint64_t score;
    must(pocketply_drop7_game_position(game, &position, &score));
    must(pocketply_drop7_start(bot, &position, 0));
    while (must(pocketply_drop7_think(bot, move % 2 ? &slice : NULL, &decision)) != POCKETPLY_STATUS_OK) {}
    must(pocketply_drop7_game_play(game, (uint8_t)decision.column, NULL));
    say_line((uint64_t)decision.column, decision.work, score + (uint64_t)decision.values[decision.column]);
  }
  if (steps == 0) abort();
}

int main(void) {
  play(pocketply_drop7_tiny(), POCKETPLY_DROP7_MODE_BLITZ);
  play(pocketply_drop7_tiny_normal(), POCKETPLY_DROP7_MODE_NORMAL);
  return 0;
}

#elif defined(STACKER)

int main(void) {
  static uint8_t game_memory[POCKETPLY_STACKER_GAME_BYTES], bot_memory[POCKETPLY_STACKER_HANDHELD_BYTES];
  pocketply_stacker_game *game;
  pocketply_stacker_bot *bot;
  const pocketply_stacker_rules rules = {.set = POCKETPLY_RULE_SET_TETRIO};
  must(pocketply_stacker_game_new(game_memory, sizeof game_memory, &rules, 7, &game));
  must(pocketply_stacker_bot_new(bot_memory, sizeof bot_memory, POCKETPLY_STACKER_HANDHELD_WIDTH, &bot));
  for (uint32_t turn = 0; turn < 30; turn++) {
    pocketply_stacker_position position;
    pocketply_stacker_plan plan;
    pocketply_stacker_cells cells;
    pocketply_stacker_lock lock;
    const pocketply_slice slice = {turn, NULL, NULL};
    if (turn == 9) must(pocketply_stacker_game_receive(game, 4));
    must(pocketply_stacker_game_position(game, &position));
    must(pocketply_stacker_start(bot, &position, turn ? POCKETPLY_TURN_NEXT : POCKETPLY_TURN_FIRST,
                                 POCKETPLY_STACKER_HANDHELD_WORK));
    while (must(pocketply_stacker_think(bot, &slice, &plan)) != POCKETPLY_STATUS_OK) {}
    must(pocketply_stacker_game_play(game, &plan.line[0], &lock));
    must(pocketply_stacker_placement_cells(&plan.line[0], &cells));
    uint64_t place = 0;
    for (int cell = 0; cell < 4; cell++) place = 400 * place + 10u * cells.y[cell] + cells.x[cell];
    say_line(place, plan.work, lock.attack);
  }
  return 0;
}

#elif defined(SELF_TEST)

int main(void) {
  static uint8_t memory[POCKETPLY_SELF_TEST_BYTES];
  pocketply_report report;
  must(pocketply_self_test(memory, sizeof memory, &report));
  say_line(report.cases, report.mismatches, report.signature);
  return 0;
}

#endif
