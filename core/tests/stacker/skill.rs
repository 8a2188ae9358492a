//! The weaker bots.

use pocketply_core::stacker::search::{HandheldStorage, Skill};
use pocketply_core::stacker::session::{Outcome, Seat, Versus, seed_pair};
use pocketply_core::stacker::{Placement, Player, Preset};

fn choose(skill: Skill, player: &Player, memory: &mut HandheldStorage) -> Placement {
    let plan = skill.bot(&pocketply_core::stacker::Rules::GUIDELINE).decide(
        player.position(),
        memory.storage(),
        Preset::Handheld.budget(),
    );
    skill.drop_of(player.position(), plan.best().unwrap())
}

#[test]
fn each_skill_beats_the_one_below_at_the_same_pace() {
    let memory = &mut Box::new(HandheldStorage::new());
    for pair in Skill::ALL.windows(2) {
        let wins = (0..40).filter(|&game| {
            let mut versus = Versus::new(seed_pair(77, game));
            while versus.outcome().is_none() {
                let moves =
                    Seat::ALL.map(|it| choose(pair[it as usize], versus.player(it), memory));
                versus.play(moves).unwrap();
            }
            versus.outcome() == Some(Outcome::Winner(Seat::Second))
        });
        let wins = wins.count();
        println!("{:?} won {wins} of 40 against {:?}", pair[1], pair[0]);
        assert!(wins >= 26, "{pair:?}: {wins}");
    }
}

/// So someone who sends nothing wins by lasting.
#[test]
fn the_novice_hardly_attacks_and_soon_buries_itself() {
    let memory = &mut Box::new(HandheldStorage::new());
    let (mut lives, mut attack) = (Vec::new(), 0);
    for seed in 0..100 {
        let mut player = Player::new(seed);
        while player.top_out().is_none() {
            player.play(choose(Skill::Novice, &player, memory)).unwrap();
        }
        lives.push(player.totals().pieces);
        attack += player.totals().attack;
    }
    lives.sort();
    let pieces: u64 = lives.iter().sum();
    println!(
        "the novice lasted {} pieces at the median, and sent {attack} rows in {pieces}",
        lives[50]
    );
    assert!((50..120).contains(&lives[50]) && attack * 20 < pieces);
}
