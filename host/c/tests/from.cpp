// The header is C++ too.

#include <vector>

#include "pocketply.h"

int main() {
  std::vector<char> memory(pocketply_stacker_game_size());
  pocketply_stacker_game *game = nullptr;
  return pocketply_stacker_game_new(memory.data(), memory.size(), nullptr, 1, &game);
}
