//! The garbage of training: what bots have sent each other, turn by turn, played back.

use std::collections::VecDeque;

use pocketply_core::Budget;
use pocketply_core::random::SplitMix64;
use pocketply_core::stacker::rules::Packets;
use pocketply_core::stacker::search::HandheldStorage;
use pocketply_core::stacker::session::{Seat, Versus};
use pocketply_core::stacker::{Bot, LearnedBot, Network, Player, Rules};
use rand_core::RngCore;

const NODES: u64 = 5_000;
/// A record does not answer to pressure as an opponent would, so one stretch of this many turns in four is
/// left quiet.
const LULL: usize = 16;

/// The weights' bot sends at least half, so that a network does not learn to meet only its own style.
pub(super) struct Barrage {
    rules: Rules,
    luck: SplitMix64,
    weights: Vec<Packets>,
    /// The latest networks'.
    networks: VecDeque<Packets>,
}

impl Barrage {
    /// Long enough for a run of so many `lessons`.
    pub(super) fn new(rules: Rules, lessons: u64, seed: u64) -> Self {
        let luck = SplitMix64::new(seed);
        let mut barrage = Self { rules, luck, weights: Vec::new(), networks: VecDeque::new() };
        barrage.weights = barrage.record(None, (lessons / 100).clamp(100, 30_000) as usize);
        barrage
    }

    pub(super) fn renew(&mut self, network: Network<'_>) {
        let sent = self.record(Some(network), self.weights.len() / 8);
        self.networks.extend(sent);
        self.networks.drain(..self.networks.len().saturating_sub(self.weights.len() / 2));
    }

    /// What comes on `turn`, which may be any number.
    pub(super) fn at(&self, turn: usize) -> Packets {
        if SplitMix64::new((turn / LULL) as u64).next_u64().is_multiple_of(4) {
            return Packets::default();
        }
        let turn = turn % (self.weights.len() + self.networks.len());
        self.weights.get(turn).copied().unwrap_or_else(|| self.networks[turn - self.weights.len()])
    }

    /// At least `turns` turns of one seat after another.
    fn record(&mut self, network: Option<Network<'_>>, turns: usize) -> Vec<Packets> {
        let (mut sent, mut memory) = (Vec::new(), Box::new(HandheldStorage::new()));
        let mut bot = Bot::under(&self.rules);
        bot.settings.sees_garbage = true;
        while sent.len() < turns {
            let players = [(); 2].map(|()| Player::under(self.rules, self.luck.next_u64()));
            let (mut versus, mut game) = (Versus::between(players), Vec::new());
            while versus.outcome().is_none() && game.len() < turns {
                let moves = Seat::ALL.map(|seat| {
                    let (player, budget) = (versus.player(seat), Budget::work(NODES));
                    bot.bag.anchor(player.position(), player.bag_remaining());
                    let (position, storage) = (player.position(), memory.storage());
                    match network {
                        Some(network) => {
                            LearnedBot::new(&bot, network).decide(position, storage, budget)
                        }
                        None => bot.decide(position, storage, budget),
                    }
                    .best()
                });
                let [Some(first), Some(second)] = moves else { break };
                let Ok(turns) = versus.play([first, second]) else { break };
                game.push(turns.map(|turn| turn.packets));
            }
            // A quiet turn between games also ends this loop under rules that allow no move.
            sent.extend([0, 1].iter().flat_map(|&seat| game.iter().map(move |turn| turn[seat])));
            sent.push(Packets::default());
        }
        sent
    }
}
